"""The story as a graph of passages."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, TypeVar

from flowrun.program.model import Program

if TYPE_CHECKING:
    import networkx as nx

Node = TypeVar("Node", bound=Hashable)


def passage_graph(program: Program) -> "nx.MultiDiGraph[str]":
    """A node for each place and an edge for each link, whose key is its position among its passage's links."""
    import networkx as nx

    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(name=program.story.title, start=program.start)
    for name in program.places:
        passage = program.story.passages[name]
        graph.add_node(name, tags=passage.tags, file=passage.file, line=passage.line)
    for name in program.places:
        ways = (way for way in program.edges(name) if way.target in graph)
        for order, way in enumerate(ways):
            graph.add_edge(name, way.target or "", order, kind=way.kind, label=way.label, line=way.at.line)
    return graph


def reached(roots: Iterable[Node], successors: Callable[[Node], Iterable[Node] | None]) -> dict[Node, None]:
    """Everything that the roots lead to, nearest first. Building a networkx graph would cost ten times this search."""
    found = dict.fromkeys(roots)
    queue = list(found)
    for node in queue:
        for successor in successors(node) or ():
            if successor not in found:
                found[successor] = None
                queue.append(successor)
    return found


def reversed_edges(edges: Iterable[tuple[Node, Iterable[Node]]]) -> dict[Node, list[Node]]:
    sources: dict[Node, list[Node]] = {}
    for source, targets in edges:
        for target in targets:
            if target in sources:
                sources[target].append(source)
            else:
                sources[target] = [source]
    return sources


def closed_groups(successors: Mapping[Node, Iterable[Node]]) -> list[set[Node]]:
    """The strongly connected groups that nothing leads out of. Edges to other nodes than the keys are ignored."""
    if not successors:
        return []
    import networkx as nx

    graph: nx.DiGraph[Node] = nx.DiGraph()
    graph.add_nodes_from(successors)
    graph.add_edges_from(
        (node, target) for node, targets in successors.items() for target in targets if target in successors
    )
    return list(nx.attracting_components(graph))
