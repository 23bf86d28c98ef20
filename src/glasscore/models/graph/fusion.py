"""Parts the graph into groups, each of which becomes one kernel."""

from collections.abc import Sequence

from glasscore.models.graph.nodes import Node, Value

_MOST_NODES = 24  # The tiles of a longer chain would be too small to keep the vector unit busy


def groups_of(nodes: Sequence[Node]) -> list[list[Node]]:
    """In an order in which they can run. A node can join only the last of the groups that give its inputs."""
    groups: list[list[Node]] = []
    homes: dict[Value, int] = {}
    for node in nodes:
        last = max((homes[value] for value in node.sources() if value in homes), default=None)
        given = [value for value in node.sources() if homes.get(value, -1) == last]
        if last is None or not _can_join(node, groups[last], given):
            last = len(groups)
            groups.append([])
        groups[last].append(node)
        homes |= dict.fromkeys(node.outputs, last)
    return groups


def _can_join(node: Node, group: Sequence[Node], given: Sequence[Value]) -> bool:
    if not (node.built_in and group[0].built_in) or len(group) >= _MOST_NODES:
        return False
    if node.pattern in ("elementwise", "view"):
        return node.outputs[0].size <= max(value.size for value in given)  # Or the group's work would be repeated
    return all(each.pattern == "view" for each in group)
