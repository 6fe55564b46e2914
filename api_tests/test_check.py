"""Certificates over HTTP."""


def test_a_certificate_is_exported_and_checked(api):
    fit = api.post("approximate", json={"target": {"preset": "runge"}, "width": 6}).json()
    request = {"format": "certificate", "network": fit["network"]}
    assert api.post("export", json=request).json()["detail"][0]["loc"] == ["body", "target"]
    claim = api.post("export", json=request | {"target": {"preset": "runge"}}).json()
    assert api.post("check", json=claim).json()["result"] == "proven"
    assert api.post("check", json=claim | {"bound": 0.99 * fit["errors"]["sup"]}).json()["result"] == "refuted"
    damaged = api.post("check", json=claim | {"formula": "open('x')"}).json()
    assert damaged["result"] == "undecided"
    assert "cannot be read" in damaged["message"]
