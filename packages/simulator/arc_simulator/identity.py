"""The applications that can be simulated."""

from dataclasses import dataclass
from types import MappingProxyType

JAVASCRIPT_FLAG = "--enable-applescript-javascript"


@dataclass(frozen=True)
class Identity:
    name: str
    bundle_id: str
    version: str
    new_tab_page: str
    # What stands between a window's kind and its id in an Accessibility identifier.
    separator: str = "-"
    survives_create_target: bool = False
    usual_flags: tuple[str, ...] = ()

    def answers_to(self, name: str) -> bool:
        return name.lower().removesuffix(".app") in (self.name.lower(), self.bundle_id.lower())


IDENTITIES = MappingProxyType(
    {
        "arc": Identity("Arc", "company.thebrowser.Browser", "1.165.0", "arc://newtab"),
        "dia": Identity(
            "Dia",
            "company.thebrowser.dia",
            "1.48.0",
            "dia://newtab",
            separator="_",
            survives_create_target=True,
            usual_flags=(JAVASCRIPT_FLAG,),
        ),
    }
)
