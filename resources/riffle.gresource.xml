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
    <file alias="icons/scalable/actions/riffle-check-symbolic.svg">steps/check.svg</file>
    <file alias="icons/scalable/actions/riffle-clean-symbolic.svg">steps/clean.svg</file>
    <file alias="icons/scalable/actions/riffle-comment-symbolic.svg">steps/comment.svg</file>
    <file alias="icons/scalable/actions/riffle-convert-symbolic.svg">steps/convert.svg</file>
    <file alias="icons/scalable/actions/riffle-dedupe-symbolic.svg">steps/dedupe.svg</file>
    <file alias="icons/scalable/actions/riffle-fill-symbolic.svg">steps/fill.svg</file>
    <file alias="icons/scalable/actions/riffle-filter-symbolic.svg">steps/filter.svg</file>
    <file alias="icons/scalable/actions/riffle-formula-symbolic.svg">steps/formula.svg</file>
    <file alias="icons/scalable/actions/riffle-group-symbolic.svg">steps/group.svg</file>
    <file alias="icons/scalable/actions/riffle-input-symbolic.svg">steps/input.svg</file>
    <file alias="icons/scalable/actions/riffle-join-symbolic.svg">steps/join.svg</file>
    <file alias="icons/scalable/actions/riffle-limit-symbolic.svg">steps/limit.svg</file>
    <file alias="icons/scalable/actions/riffle-lookup-symbolic.svg">steps/lookup.svg</file>
    <file alias="icons/scalable/actions/riffle-output-symbolic.svg">steps/output.svg</file>
    <file alias="icons/scalable/actions/riffle-pivot-symbolic.svg">steps/pivot.svg</file>
    <file alias="icons/scalable/actions/riffle-profile-symbolic.svg">steps/profile.svg</file>
    <file alias="icons/scalable/actions/riffle-read-csv-symbolic.svg">steps/read-csv.svg</file>
    <file alias="icons/scalable/actions/riffle-read-database-symbolic.svg">steps/read-database.svg</file>
    <file alias="icons/scalable/actions/riffle-read-excel-symbolic.svg">steps/read-excel.svg</file>
    <file alias="icons/scalable/actions/riffle-read-json-symbolic.svg">steps/read-json.svg</file>
    <file alias="icons/scalable/actions/riffle-read-parquet-symbolic.svg">steps/read-parquet.svg</file>
    <file alias="icons/scalable/actions/riffle-rename-symbolic.svg">steps/rename.svg</file>
    <file alias="icons/scalable/actions/riffle-route-symbolic.svg">steps/route.svg</file>
    <file alias="icons/scalable/actions/riffle-sample-symbolic.svg">steps/sample.svg</file>
    <file alias="icons/scalable/actions/riffle-script-symbolic.svg">steps/script.svg</file>
    <file alias="icons/scalable/actions/riffle-select-symbolic.svg">steps/select.svg</file>
    <file alias="icons/scalable/actions/riffle-sort-symbolic.svg">steps/sort.svg</file>
    <file alias="icons/scalable/actions/riffle-split-symbolic.svg">steps/split.svg</file>
    <file alias="icons/scalable/actions/riffle-sql-symbolic.svg">steps/sql.svg</file>
    <file alias="icons/scalable/actions/riffle-step-symbolic.svg">steps/step.svg</file>
    <file alias="icons/scalable/actions/riffle-subflow-symbolic.svg">steps/subflow.svg</file>
    <file alias="icons/scalable/actions/riffle-table-symbolic.svg">steps/table.svg</file>
    <file alias="icons/scalable/actions/riffle-union-symbolic.svg">steps/union.svg</file>
    <file alias="icons/scalable/actions/riffle-unpivot-symbolic.svg">steps/unpivot.svg</file>
    <file alias="icons/scalable/actions/riffle-window-symbolic.svg">steps/window.svg</file>
    <file alias="icons/scalable/actions/riffle-write-csv-symbolic.svg">steps/write-csv.svg</file>
    <file alias="icons/scalable/actions/riffle-write-database-symbolic.svg">steps/write-database.svg</file>
    <file alias="icons/scalable/actions/riffle-write-excel-symbolic.svg">steps/write-excel.svg</file>
    <file alias="icons/scalable/actions/riffle-write-json-symbolic.svg">steps/write-json.svg</file>
    <file>ui/builder-input.ui</file>
    <file>ui/canvas.ui</file>
    <file>ui/data-panel.ui</file>
    <file>ui/flow-dialog.ui</file>
    <file>ui/formula-input.ui</file>
    <file>ui/issue-list.ui</file>
    <file>ui/match-summary.ui</file>
    <file>ui/note-editor.ui</file>
    <file>ui/offender-panel.ui</file>
    <file>ui/picker.ui</file>
    <file>ui/preferences.ui</file>
    <file>ui/report-browser.ui</file>
    <file>ui/report-view.ui</file>
    <file>ui/run-details.ui</file>
    <file>ui/sample-card.ui</file>
    <file>ui/sample-dialog.ui</file>
    <file>ui/sample-panel.ui</file>
    <file>ui/spark-profiles-dialog.ui</file>
    <file>ui/schedule-dialog.ui</file>
    <file>ui/setting-row.ui</file>
    <file>ui/sql-dialog.ui</file>
    <file>ui/step-card.ui</file>
    <file>ui/step-form.ui</file>
    <file>ui/welcome.ui</file>
    <file>ui/window.ui</file>
  </gresource>
</gresources>
