"""The guardrails, as the pipeline and the tools ask them."""

import os
from datetime import UTC, datetime
from pathlib import Path

from arc_core.addresses import Address, address_of
from arc_core.stamps import stamp
from arc_core.tabs import Tab
from arc_core.urls import InvalidUrl, absolute, is_error_page
from arc_server.calls.results import Result
from arc_server.calls.tool import Tool
from arc_server.config import Config, FileSettings, GuardrailSettings, ServerSettings
from arc_server.environment import ConfigurationError
from arc_server.guardrails.audit_log import AuditLog
from arc_server.guardrails.consent import Consent
from arc_server.guardrails.named_secrets import NamedSecrets, SecretName
from arc_server.guardrails.output_folder import OutputFolder
from arc_server.guardrails.refusals import Blocked, NotListed, Paused, SensitiveFile
from arc_server.guardrails.secret_addresses import SecretAddresses
from arc_server.guardrails.secret_stores import SecretsUnusable, store_for
from arc_server.guardrails.sensitive_files import SensitiveFiles
from arc_server.sharing.files import write_json
from arc_server.sharing.handed_over import HandedOver


class Pause:
    """The user's stop switch: a file in the state folder, whose presence is all that counts."""

    def __init__(self, state_dir: Path) -> None:
        self.file = state_dir / "paused"

    @property
    def on(self) -> bool:
        return os.path.lexists(self.file)

    def begin(self) -> None:
        if not self.on:
            write_json(self.file, {"version": 1, "pausedAt": stamp(datetime.now(UTC))})

    def end(self) -> None:
        self.file.unlink(missing_ok=True)


_ALLOWED = "ARC_MCP_ALLOWED_ORIGINS"
_BLOCKED = "ARC_MCP_BLOCKED_ORIGINS"
_READ_ONLY = "ARC_MCP_READ_ONLY"
_SCRIPTS = "ARC_MCP_ALLOW_SCRIPTS"


class GuardrailStatus(Result):
    read_only: bool
    allowed_origins: list[str]
    blocked_origins: list[str]
    block_reads: bool
    audit: bool
    allow_scripts: bool
    protect_secrets: bool
    paused: bool
    secrets: list[SecretName] | None = None
    allowed_for_this_run: list[str] | None = None
    """Given only while the user is asked about other sites."""


class Guardrails:
    """Each `require` method returns, or raises `Blocked`."""

    def __init__(
        self, settings: GuardrailSettings | None = None, state_dir: Path | None = None
    ) -> None:
        """What is left out is read from the environment. Raises `ConfigurationError`."""
        self._settings = settings = settings or GuardrailSettings.load()
        state_dir = state_dir or ServerSettings.load().state_dir
        self.pause = Pause(state_dir)
        self.consent = Consent(asks=settings.ask)
        self.handed_over = HandedOver(state_dir)
        self.audit = AuditLog(settings.audit_log) if settings.audit_log else None
        self.protects_secrets = settings.protect_secrets
        store = store_for(settings.secrets_file, state_dir)
        try:
            store.origins()
        except SecretsUnusable as error:
            raise ConfigurationError(error.cause) from None
        self.secrets = NamedSecrets(store)
        self.secret_addresses = SecretAddresses(state_dir)
        self.body_origins = settings.body_origins if isinstance(settings, Config) else ()
        files = settings if isinstance(settings, FileSettings) else FileSettings.load()
        self.output = OutputFolder(files.output_dir)
        profile = settings.profile_dir if isinstance(settings, Config) else None
        ours = filter(None, (state_dir, settings.audit_log, settings.secrets_file, profile))
        self._sensitive = SensitiveFiles(Path.home(), ours)
        self._titles_left: dict[str, str] = {}

    def status(self) -> GuardrailStatus:
        settings = self._settings
        return GuardrailStatus(
            read_only=settings.read_only,
            allowed_origins=[rule.text for rule in settings.allowed_origins],
            blocked_origins=[rule.text for rule in settings.blocked_origins],
            block_reads=settings.block_reads,
            audit=self.audit is not None,
            allow_scripts=settings.allow_scripts,
            protect_secrets=settings.protect_secrets,
            paused=self.pause.on,
            secrets=self.secrets.names() or None,
            allowed_for_this_run=sorted(self.consent.for_run) if settings.ask else None,
        )

    def restricts(self, *, changes: bool) -> bool:
        """Whether any origin rule applies to changing a page, or to reading one."""
        settings = self._settings
        has_rules = bool(settings.allowed_origins or settings.blocked_origins)
        return has_rules and (changes or settings.block_reads)

    def origin_rule(self, *, changes: bool) -> str | None:
        """The variable to name when a page is refused whose origin cannot be told."""
        if not self.restricts(changes=changes):
            return None
        return _ALLOWED if self._settings.allowed_origins else _BLOCKED

    def may_read(self, url: str) -> bool:
        """Whether a row that names this URL may be shown."""
        return not self.restricts(changes=False) or self.refusal(url, changes=False) is None

    def note_leaving(self, tab: Tab) -> None:
        """For a tab that is about to load a URL: its address will change before its title does."""
        if not self.may_read(tab.url):
            self._titles_left[tab.id] = tab.title

    def shown_title(self, tab_id: str, url: str, title: str) -> str:
        """The title, or nothing if it may be that of a page that may not be read."""
        if not self.restricts(changes=False):
            return title
        lingers = not url or self._titles_left.get(tab_id) == title
        return title if self.may_read(url) and not lingers else ""

    def offers(self, tool: Tool) -> bool:
        return self._against(tool) is None

    def require_tool(self, tool: Tool) -> None:
        if refusal := self._against(tool):
            raise refusal

    def require_unpaused(self) -> None:
        if self.pause.on:
            raise Paused

    def require_file(self, path: Path) -> None:
        """For a file that is about to be handed to a page, read or written."""
        if path in self._sensitive:
            raise SensitiveFile

    def require_page(self, url: str, *, changes: bool, tab_id: str | None = None) -> None:
        """For the address of a tab, or of a frame, that is about to be read or changed."""
        if refusal := self.refusal(url, changes=changes, tab_id=tab_id):
            raise refusal

    def require_destination(self, url: str) -> None:
        """For a URL that the agent asks to load. Also raises `InvalidUrl`."""
        address = address_of(absolute(url))
        if address is None:
            raise InvalidUrl("There is no telling which site that URL leads to.")
        if address.scheme in ("javascript", "data") and not self._settings.allow_scripts:
            raise Blocked(f"{_SCRIPTS} is off, so {address.origin} URLs are refused.", _SCRIPTS)
        if address.scheme == "javascript" and (rule := self.origin_rule(changes=True)):
            cause = f"A javascript: URL runs on whatever site the tab shows, so {rule} refuses it."
            raise Blocked(cause, rule)
        if refusal := self._against_address(address, changes=True):
            raise refusal

    def refusal(self, url: str, *, changes: bool, tab_id: str | None = None) -> Blocked | None:
        # The page that stands in for a failed load belongs to no site.
        if is_error_page(url):
            return None
        if not self.restricts(changes=changes) and "file:" not in url.lower():
            return None
        address = address_of(url)
        refusal = self._against_address(address, changes=changes)
        if refusal and tab_id:
            refusal.details["tab"] = {"id": tab_id, "origin": address and address.origin}
        return refusal

    def _against(self, tool: Tool) -> Blocked | None:
        if self._settings.read_only and not tool.traits.leaves_no_trace:
            how = " with these arguments" if tool.traits.changes_page or tool.traits.saves else ""
            return Blocked(f"{_READ_ONLY} is on, and {tool.name} changes things{how}.", _READ_ONLY)
        if tool.traits.runs_scripts and not self._settings.allow_scripts:
            return Blocked(f"{_SCRIPTS} is off, and {tool.name} runs a script.", _SCRIPTS)
        return None

    def _against_address(self, address: Address | None, *, changes: bool) -> Blocked | None:
        if address and address.file and Path(address.file) in self._sensitive:
            return SensitiveFile()
        rule = self.origin_rule(changes=changes)
        if rule is None:
            return None
        if address is None:
            return Blocked(f"The page's address cannot be read, so {rule} refuses it.", rule)
        allowed, blocked = self._settings.allowed_origins, self._settings.blocked_origins
        if match := next((one for one in blocked if one.forbids(address)), None):
            return Blocked(f"{_BLOCKED} forbids {address.origin} ({match.text}).", _BLOCKED)
        if allowed and not any(one.matches(address) for one in allowed):
            if not (self.consent.asks and address.scheme in ("http", "https")):
                return Blocked(f"{_ALLOWED} does not list {address.origin}.", _ALLOWED)
            if not self.consent.covers(address.origin):
                return NotListed(address.origin, _ALLOWED)
        return None
