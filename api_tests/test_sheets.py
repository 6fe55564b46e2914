"""Choosing a workbook's sheet over HTTP."""

import io

import openpyxl


def test_replies_and_refusals_list_the_sheets(api):
    book = openpyxl.Workbook()
    for name, level in (("März & April", 5), ("2024", 6)):
        sheet = book.create_sheet(name)
        for row in (["x", "y"], [0, level], [1, level]):
            sheet.append(row)
    book.save(saved := io.BytesIO())
    sheets = ["Sheet", "März & April", "2024"]
    for query, name, level in (({}, sheets[1], 5), ({"sheet": "2024"}, "2024", 6)):
        table = api.post("table", params=query, content=saved.getvalue()).json()
        assert (table["sheets"], table["sheet"], table["columns"][1]["values"]) == (sheets, name, [level, level])
    refused = api.post("table?sheet=May", content=saved.getvalue())
    (problem,) = refused.json()["detail"]
    assert (refused.status_code, problem["loc"], problem["sheets"]) == (422, ["body", "sheet"], sheets)
    assert api.post("table", content=b"1,2\n3,4\n").json()["sheets"] == []
