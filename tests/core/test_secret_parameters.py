from arc_core.secret_parameters import SecretParameter, SecretParameters, without_repeats

FORM = [SecretParameter("https://www.a.test/in?old=1", "k[é]")]
SENT = "?u=ada&k%5B%C3%A9%5D=hush"
HIDDEN = "?u=ada&k%5B%C3%A9%5D=[redacted]"


def after_leaving_the_form(arrived_at="https://www.a.test/bye"):
    known = SecretParameters()
    assert known.learn("1", "https://www.a.test/", FORM)
    assert not known.learn("1", "https://www.a.test/", FORM)
    known.learn("1", arrived_at, [])
    return known


def test_a_name_is_secret_at_the_forms_address_and_nowhere_else():
    known = after_leaving_the_form()

    assert known.hide(f"https://www.a.test/in{SENT}") == f"https://www.a.test/in{HIDDEN}"
    assert known.hide(f"a.test/in{SENT}") == f"a.test/in{HIDDEN}"
    assert "hush" in known.hide(f"https://www.a.test/search{SENT}")


def test_it_follows_a_redirect():
    known = after_leaving_the_form(f"https://b.test/home{SENT}")

    assert known.hide(f"https://b.test/home{SENT}") == f"https://b.test/home{HIDDEN}"


def test_until_the_next_page_is_seen_it_holds_on_the_whole_site():
    known = SecretParameters()
    known.learn("1", "https://a.test/", FORM)

    assert "hush" not in known.hide(f"https://a.test/home{SENT}")
    assert "hush" in known.hide(f"https://b.test/home{SENT}")


def test_another_server_can_be_told_and_learns_no_address():
    digests, other = after_leaving_the_form().digests, SecretParameters()

    assert other.add_digests(digests) and "test" not in str(digests)
    assert "hush" not in other.hide_in(f"Could not load https://a.test/in{SENT} at all.")


def test_a_title_that_is_a_sentence_keeps_its_other_words():
    known = SecretParameters()

    assert known.hide("At /cb?code=hush1 now") == "At /cb?code=[redacted] now"
    assert known.hide("Inbox") == "Inbox"


def test_only_the_latest_are_kept():
    known = SecretParameters()

    known.add_digests(map(str, range(3000)))

    assert known.digests == list(map(str, range(1000, 3000)))


def test_a_word_for_password_is_enough():
    known = SecretParameters(["contrasen", "パスワード"])

    assert "hush" not in known.hide("/?nuevaContrase%C3%B1a=hush&パスワード=hush")


def test_what_repeats_a_hidden_parameter_loses_it_too():
    hidden = SecretParameters().hidden_from("https://a.test/?code=hush1234&page=2")
    text = '(/?code=hush1234#top) "/?a=1&amp;code=hush1…" /item?code=SKU-1&page=2'

    assert without_repeats(text, hidden) == (
        '(/?code=[redacted]#top) "/?a=1&amp;code=[redacted]" /item?code=SKU-1&page=2'
    )
