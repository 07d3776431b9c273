"""The example that `build-aux/run` opens."""
import shutil
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal

from harness import ROOT


def test_the_example_gives_the_right_figures(riffle):
    shutil.copytree(ROOT / "data", riffle.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("output"))
    riffle.command("run", "sales.riffle")

    products = {row["product_id"]: row for row in riffle.rows("products.csv")}
    regions = {row["customer_id"]: row["region"] for row in riffle.rows("customers.csv")}
    sales = defaultdict(list)
    for order in riffle.rows("orders.csv"):
        if order["status"] == "paid":
            product = products[order["product_id"]]
            price = Decimal(product["price"]) * (1 - Decimal(order["discount"] or 0))
            revenue = int(order["quantity"]) * price
            key = f"{regions[order['customer_id']]},{product['category']}"
            sales[key].append(revenue.quantize(Decimal("0.01"), ROUND_HALF_UP))

    best_first = sorted(sales, key=lambda key: -sum(sales[key]))
    assert len(best_first) == 16
    assert riffle.lines("output/sales-by-region.csv") == [
        "region,category,orders,revenue",
        *(f"{key},{len(sales[key])},{sum(sales[key])}" for key in best_first)]
