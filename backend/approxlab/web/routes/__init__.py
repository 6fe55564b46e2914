"""The JSON API's routes. They are thin: each names a request, a reply and the function between them."""
