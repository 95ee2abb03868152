"""The story as a graph of passages."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from flowrun.program.expressions import possible_values
from flowrun.program.model import Program
from flowrun.program.nodes import Call, Goto, If, Include, Link, Question, logic_in
from flowrun.program.values import shown

if TYPE_CHECKING:
    import networkx as nx

Node = TypeVar("Node", bound=Hashable)
Source = TypeVar("Source")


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


def unreached(roots: Iterable[Node], successors: Mapping[Node, Iterable[Node]]) -> Collection[Node]:
    """The keys that the roots do not lead to."""
    left, pending = dict(successors), list(roots)
    for node in pending:
        pending += left.pop(node, ())
    return left


def reversed_edges(edges: Iterable[tuple[Source, Iterable[Node]]]) -> dict[Node, list[Source]]:
    sources: dict[Node, list[Source]] = {}
    for source, targets in edges:
        for target in targets:
            if target in sources:
                sources[target].append(source)
            else:
                sources[target] = [source]
    return sources


def closed_groups(successors: Mapping[Node, Iterable[Node]]) -> list[set[Node]]:
    """The strongly connected groups that nothing leads out of. Edges to other nodes than the keys are ignored."""
    nodes, numbers = list(successors), {node: number for number, node in enumerate(successors)}
    targets = [[numbers[target] for target in successors[node] if target in numbers] for node in nodes]
    groups = map(set, groups_of(targets))
    return [{nodes[each] for each in group} for group in groups if all(group.issuperset(targets[n]) for n in group)]


def groups_of(targets: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Tarjan's strongly connected groups, each after all that it leads to. Nodes are numbers."""
    lowest, done = [0] * len(targets), len(targets) + 1
    stack: list[int] = []
    for root in range(len(targets)):
        if lowest[root]:
            continue
        stack.append(root)
        lowest[root], path = 1, [(root, 1, iter(targets[root]))]
        while path:
            node, rank, onward = path[-1]
            for target in onward:
                if not lowest[target]:
                    stack.append(target)
                    lowest[target] = len(stack)
                    path.append((target, len(stack), iter(targets[target])))
                    break
            else:
                path.pop()
                lowest[node] = min(rank, min(map(lowest.__getitem__, targets[node]), default=rank))
                if lowest[node] == rank:
                    group, stack[rank - 1 :] = stack[rank - 1 :], []
                    for member in group:
                        lowest[member] = done
                    yield group


def jump_loops(program: Program) -> set[str]:
    """The passages that play might go round and round without waiting for an answer."""
    numbers = {name: number for number, name in enumerate(program.story.passages)}
    jumps: list[list[int]] = []
    for name in numbers:
        body = program.framed(program.skeleton(name))
        nodes = list(program.with_includes(body, program.skeleton))
        links = [node for node in nodes if isinstance(node, Link)]
        chosen = {inner.id for link in links if link.action != "soon" for inner in logic_in(link.body)}
        goals = [possible_values(node.target) for node in nodes if isinstance(node, Goto) and node.id not in chosen]
        unasked = [link for link in links if link.action == "soon"]
        goals += [possible_values(link.target) for link in unasked if link.target]
        goals += [[name] for link in unasked if any(isinstance(node, Include | Call) for node in logic_in(link.body))]
        first = next((node for node in body if isinstance(node, Question | Goto | If)), None)
        waits = isinstance(first, Question) and not first.once
        anywhere = any(None in goal for goal in goals)
        named = [numbers[shown(value)] for goal in goals for value in goal if shown(value) in numbers]
        jumps.append([] if waits else named + [len(numbers)] * anywhere)
    jumps.append(list(numbers.values()))  # Where a computed jump may lead.
    circling = {each for group in groups_of(jumps) for each in group if len(group) > 1 or each in jumps[each]}
    return {name for name, number in numbers.items() if number in circling}
