<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/riffle/Riffle">
    <file>style-hc.css</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.riffle.Riffle.svg">icons/org.riffle.Riffle.svg</file>
    <file alias="icons/scalable/apps/org.riffle.Riffle-symbolic.svg">icons/org.riffle.Riffle-symbolic.svg</file>
    <file alias="examples/budget/budget.csv">../data/budget.csv</file>
    <file alias="examples/budget/budget.riffle">../data/budget.riffle</file>
    <file alias="examples/budget/spending.csv">../data/spending.csv</file>
    <file alias="examples/contacts/contacts.csv">../data/contacts.csv</file>
    <file alias="examples/contacts/contacts.riffle">../data/contacts.riffle</file>
    <file alias="examples/sales/customers.csv">../data/customers.csv</file>
    <file alias="examples/sales/orders.csv">../data/orders.csv</file>
    <file alias="examples/sales/products.csv">../data/products.csv</file>
    <file alias="examples/sales/sales.riffle">../data/sales.riffle</file>
    <file>steps/check.svg</file>
    <file>steps/clean.svg</file>
    <file>steps/comment.svg</file>
    <file>steps/convert.svg</file>
    <file>steps/dedupe.svg</file>
    <file>steps/fill.svg</file>
    <file>steps/filter.svg</file>
    <file>steps/formula.svg</file>
    <file>steps/group.svg</file>
    <file>steps/input.svg</file>
    <file>steps/join.svg</file>
    <file>steps/limit.svg</file>
    <file>steps/lookup.svg</file>
    <file>steps/output.svg</file>
    <file>steps/pivot.svg</file>
    <file>steps/profile.svg</file>
    <file>steps/read-csv.svg</file>
    <file>steps/read-database.svg</file>
    <file>steps/read-excel.svg</file>
    <file>steps/read-json.svg</file>
    <file>steps/rename.svg</file>
    <file>steps/route.svg</file>
    <file>steps/sample.svg</file>
    <file>steps/script.svg</file>
    <file>steps/select.svg</file>
    <file>steps/sort.svg</file>
    <file>steps/split.svg</file>
    <file>steps/sql.svg</file>
    <file>steps/step.svg</file>
    <file>steps/subflow.svg</file>
    <file>steps/table.svg</file>
    <file>steps/union.svg</file>
    <file>steps/unpivot.svg</file>
    <file>steps/window.svg</file>
    <file>steps/write-csv.svg</file>
    <file>steps/write-database.svg</file>
    <file>steps/write-excel.svg</file>
    <file>steps/write-json.svg</file>
    <file>ui/builder-input.ui</file>
    <file>ui/canvas.ui</file>
    <file>ui/data-panel.ui</file>
    <file>ui/flow-dialog.ui</file>
    <file>ui/formula-input.ui</file>
    <file>ui/issue-list.ui</file>
    <file>ui/match-summary.ui</file>
    <file>ui/offender-panel.ui</file>
    <file>ui/picker.ui</file>
    <file>ui/preferences.ui</file>
    <file>ui/report-browser.ui</file>
    <file>ui/report-view.ui</file>
    <file>ui/run-details.ui</file>
    <file>ui/sample-card.ui</file>
    <file>ui/sample-dialog.ui</file>
    <file>ui/sample-panel.ui</file>
    <file>ui/schedule-dialog.ui</file>
    <file>ui/setting-row.ui</file>
    <file>ui/step-card.ui</file>
    <file>ui/step-form.ui</file>
    <file>ui/welcome.ui</file>
    <file>ui/window.ui</file>
  </gresource>
</gresources>
