"""A file chooser that was kept from showing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arc_server.browsers.cdp.session import Session
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.cdp.world import KEEP_CHOSEN, World


@dataclass(frozen=True)
class CdpChooser:
    tab: TabSession
    session: Session
    world: World
    node: int
    takes_several: bool

    async def accept(self) -> str:
        which = {"backendNodeId": self.node}
        node = (await self.tab.ask("DOM.describeNode", which, of=self.session))["node"]
        flat: list[str] = node.get("attributes", [])
        return dict(zip(flat[::2], flat[1::2], strict=True)).get("accept", "")

    async def fill(self, paths: Sequence[Path]) -> None:
        params = {"backendNodeId": self.node, "files": list(map(str, paths))}
        await self.tab.ask("DOM.setFileInputFiles", params, of=self.session)

    async def hand_to_page(self) -> None:
        where = {"backendNodeId": self.node, "executionContextId": await self.world.context()}
        found = await self.tab.ask("DOM.resolveNode", where, of=self.session)
        keep = {"objectId": found["object"]["objectId"], "functionDeclaration": KEEP_CHOSEN}
        await self.tab.ask("Runtime.callFunctionOn", keep, of=self.session)
