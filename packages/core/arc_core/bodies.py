"""Response bodies: whose are never read, which are text, and what in them looks like a token."""

import re

from arc_core.redaction import REDACTED

# No list of these is complete. It backs up the user's own list, which starts empty.
_RESTRICTED_DOMAINS = """
    1password.com 1password.ca 1password.eu bitwarden.com bitwarden.eu dashlane.com enpass.io
    keepersecurity.com keepersecurity.eu lastpass.com lastpass.eu nordpass.com roboform.com
    pass.proton.me account.proton.me wallet.proton.me passwords.google.com vault.zoho.com
    binance.com binance.us bitstamp.net blockchain.com coinbase.com crypto.com exodus.com
    gemini.com kraken.com ledger.com metamask.io okx.com phantom.app phantom.com trezor.io
    trustwallet.com alipay.com cash.app paypal.com pay.google.com wallet.google.com venmo.com
    wise.com revolut.com n26.com monzo.com chime.com klarna.com zellepay.com plaid.com
    ally.com americanexpress.com capitalone.com chase.com citi.com discover.com fidelity.com
    pnc.com robinhood.com schwab.com td.com truist.com usaa.com vanguard.com wellsfargo.com
    barclays.co.uk barclays.com halifax.co.uk hsbc.co.uk hsbc.com nationwide.co.uk natwest.com
    santander.co.uk santander.com bbva.com bbva.es bnpparibas.com credit-agricole.fr dkb.de
    ing.com ing.de ing.nl sparkasse.de ubs.com bmo.com cibc.com rbc.com anz.com anz.com.au
    nab.com.au westpac.com.au dbs.com onlinesbi.sbi
"""
_RESTRICTED = frozenset(_RESTRICTED_DOMAINS.split())
_BANK_LABEL = re.compile(r"^(?:e|net|online)?bank(?:ing|of\w+)?$|bank$|^wallet$")

_TEXT_TYPE = re.compile(
    r"text/|(?:application|image)/(?:.*[+-])?"
    r"(?:json|ndjson|jsonl|xml|javascript|ecmascript|yaml|graphql|urlencoded|csv|toml|sql)$"
)

_SECRET_NAME = re.compile(
    r"token|secret|passw|passphrase|credential|authorization|cookie|signature|[cx]srf|jwt|nonce"
    r"|(?:api|access|private|auth|client|license|encryption)[_.-]?key|session[_.-]?(?:id|key)?$"
    r"|card[_.-]?number|(?:^|[_.-])(?:key|auth|pwd|pass|pin|otp|totp|sid|sig|cvv|cvc|ssn|iban)$",
    re.IGNORECASE,
)
_NAME = re.compile(r"""(?<![\w.-])([\w.-]{1,80}+)(\\?["']?\s{0,8}[:=]\s{0,8}|>)""")
_VALUE = re.compile(
    r"""(?P<quote>\\?["'])(?:\\.|[^\\\n])*?(?P=quote)"""
    r"""|\[\s*+"[^\]]*+\]?|(?:(?:Bearer|Basic) )?[^\s"'&,;<>\[\]{}\\]+"""
)
_NOT_A_SECRET = frozenset({"true", "false", "null", '""', "''"})
_TAG = re.compile(r"<(?:input|meta)\b[^<>]*+", re.IGNORECASE)
_TAG_NAMES = re.compile(r"""\b(?:name|id|type)\s?=\s?["']?([\w.:-]+)""", re.IGNORECASE)
_TAG_VALUE = re.compile(r"""\b(value|content)\s?=\s?(?:"[^"]*"|'[^']*'|\S+)""", re.IGNORECASE)
_SHAPES = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*+(?:-----END [A-Z ]{0,40}-----)?"
    r"|(?<![\w-])(?:eyJ[\w-]{5,}+(?:\.[\w-]*+){2,4}"
    r"|(?:[spr]k[-_]|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|npm_|AIza|ya29\.)[\w-]{16,}"
    r"|A[KS]IA[A-Z0-9]{16})"
    r"|(?<=[Bb]earer )[\w.~+/=-]{8,}"
)
_LONG_WORD = re.compile(r"[A-Za-z0-9+_-]{32,}+={0,2}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_PIECE = re.compile(r"[A-Za-z0-9]{16,}")


def is_restricted(host: str) -> bool:
    """Whether this is a well-known bank, wallet or password manager, or is named like one."""
    labels = host.split(".")
    domains = (".".join(labels[start:]) for start in range(len(labels)))
    return not _RESTRICTED.isdisjoint(domains) or any(map(_BANK_LABEL.search, labels))


def is_text(mime_type: str) -> bool:
    return _TEXT_TYPE.match(mime_type.partition(";")[0].strip().lower()) is not None


def mask(body: str) -> tuple[str, int]:
    """The body without what is named or shaped like a credential, and how many values went."""
    masked = _TAG.sub(_mask_tag, _SHAPES.sub(REDACTED, body))
    masked = _LONG_WORD.sub(_mask_if_random, _mask_named_values(masked))
    return masked, max(0, masked.count(REDACTED) - body.count(REDACTED))


def _mask_named_values(body: str) -> str:
    """In JSON, scripts, forms, queries and XML alike. JSON stays valid."""
    pieces, done = [], 0
    for name in _NAME.finditer(body):
        closes_a_tag = body[name.start() - 2 : name.start()] == "</"
        if name.start() < done or closes_a_tag or not _SECRET_NAME.search(name[1]):
            continue
        value = _VALUE.match(body, name.end())
        if value and value[0] not in _NOT_A_SECRET:
            quote = value["quote"] or (name[2].partition(":")[0].strip() if ":" in name[2] else "")
            pieces += [body[done : value.start()], quote, REDACTED, quote]
            done = value.end()
    return "".join([*pieces, body[done:]])


def _mask_tag(tag: re.Match[str]) -> str:
    names = _TAG_NAMES.findall(tag[0])
    if any(name.lower() == "hidden" or _SECRET_NAME.search(name) for name in names):
        return _TAG_VALUE.sub(rf'\1="{REDACTED}"', tag[0])
    return tag[0]


def _mask_if_random(word: re.Match[str]) -> str:
    """A slug is long too, but it is made of short words. An id is of use to whoever debugs."""
    text = word[0]
    if _UUID.fullmatch(text):
        return text
    mixed = all(re.search(kind, text) for kind in ("[0-9]", "[a-z]", "[A-Z]"))
    dense = any(not piece.isalpha() and not piece.isdigit() for piece in _PIECE.findall(text))
    return REDACTED if dense or (mixed and len(re.findall("[_-]", text)) < 5) else text
