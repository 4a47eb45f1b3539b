from types import SimpleNamespace

from arc_core.arc_data.notes import note, on_blocked, on_damaged, on_depth, on_tabs_elsewhere


def test_a_fresh_file_with_nothing_to_remark_gets_one_sentence():
    assert note(0, 60, on_blocked(0), on_damaged(0)) == (
        "From Arc's last save (asOf): the latest changes may be missing."
    )


def test_an_old_file_is_called_old_and_what_was_left_out_is_counted():
    text = note(0, 90.5 * 86400, on_blocked(2), on_damaged(3))

    assert "90 days ago" in text
    assert "(ARC_MCP_BLOCK_READS): 2. Items missing or damaged in the file: 3." in text


def test_tabs_in_no_space_and_lifted_items_are_remarked_on():
    plain = SimpleNamespace(tabs_elsewhere=0, lifted=False)
    odd = SimpleNamespace(tabs_elsewhere=4, lifted=True)

    assert on_tabs_elsewhere(plain) == on_depth(plain) == ""
    assert on_tabs_elsewhere(odd).endswith("not shown: 4.")
    assert on_depth(odd).endswith("items follow their folder.")
