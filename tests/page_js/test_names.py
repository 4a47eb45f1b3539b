from tests.support.accessibility import compare


async def test_roles_and_names_are_those_of_chromiums_accessibility_tree(arc, chromium):
    count, differences = await compare(await arc.open("names.html"), chromium)

    assert not differences, differences
    assert count > 55
