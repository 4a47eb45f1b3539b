from tests.support.accessibility import compare


async def test_roles_and_names_are_those_of_chromiums_accessibility_tree(arc, chromium):
    count, differences = await compare(await arc.open("names.html"), chromium)

    assert not differences, differences
    assert count > 55


async def test_a_field_that_labels_itself_is_named_once_and_without_its_value(arc):
    tab = await arc.open(
        """<div id=group role=group aria-label=Budget>
        <input id=s type=range aria-label=Budget aria-labelledby="s group"></div>"""
    )

    assert 'slider "Budget" ' in (await tab.snapshot())["snapshot"]
