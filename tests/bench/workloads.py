"""What the benchmark times. Each is a flow in flows/, and the same work for each peer in peers.py."""
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Workload:
    title: str
    flow: str
    # What all results must share: the rows, their order too, or being a sample of about or exactly 1%.
    agreement: Literal["rows", "order", "about 1%", "exactly 1%"] = "rows"
    spills: bool = False


WORKLOADS = {
    "filter": Workload("Filter, write 21%", "filter"),
    "group": Workload("Group into 48", "group"),
    "formulas": Workload("Two formulas, write all", "formulas"),
    "group-many": Workload("Group by product", "group-many"),
    "join": Workload("Left join to customers, write all", "join"),
    "sort": Workload("Sort, write all", "sort", "order"),
    "sample-streamable": Workload("Sample about 1%", "sample-streamable", "about 1%"),
    "sample-strict": Workload("Sample exactly 1%", "sample-strict", "exactly 1%"),
    "sort-spilling": Workload("Sort under a memory limit", "sort", "order", spills=True),
}
