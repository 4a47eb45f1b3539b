import pytest

from arc_core.addresses import is_same_site


@pytest.mark.parametrize(
    ("url", "page_url", "domain", "same"),
    [
        ("https://docs.shop.co.uk/a", "https://www.shop.co.uk/", "shop.co.uk", True),
        ("https://shop.co.uk:8443/", "https://www.shop.co.uk/", "shop.co.uk", True),
        ("https://workshop.co.uk/", "https://shop.co.uk/", "shop.co.uk", False),
        ("http://shop.co.uk/", "https://shop.co.uk/", "shop.co.uk", False),
        ("https://bank.example/", "https://left.example/", "bank.example", False),
        ("http://localhost:1/", "http://localhost:2/", "", True),
        ("http://127.0.0.1/", "http://localhost/", "", False),
    ],
)
def test_a_site_is_a_scheme_and_a_registered_domain(url, page_url, domain, same):
    assert is_same_site(url, page_url, domain) is same
