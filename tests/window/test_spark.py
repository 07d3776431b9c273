"""Choosing Spark, its profiles, and following a job, with a mock spark-sql."""

import os
import re

import pytest

from driver import BUTTON, LABEL
from flows import expect_saved, saved, select
from harness import reader, writer
from mock_spark import PLACES, MockSpark, path_without_spark

QUESTION = "Send This Job to the Cluster?"


@pytest.fixture
def spark(riffle, monkeypatch):
    monkeypatch.setenv("PATH", os.environ["PATH"])
    return MockSpark(riffle.folder / "bin", os.environ)


def open_run_settings(editor):
    editor.click("More Ways to Run")
    editor.click(re.compile("Run Settings.*"), "menu item")
    return editor.find("Run Settings", "frame")


def open_new_sample(editor):
    editor.click("New Sample", BUTTON, editor.canvas)
    editor.wait_active("New Sample")
    return editor.application[1]


def test_a_profile_is_made_and_its_job_is_asked_about_followed_and_cancelled(start, riffle, spark):
    path = riffle.flow(*riffle.tables(places=PLACES), writer())
    editor = start(path)
    settings = open_run_settings(editor)
    editor.pick("Run on", "Apache Spark", within=settings)
    editor.click("Edit Spark Profiles", BUTTON)
    profiles = editor.find("Spark Profiles", "frame")
    editor.fill("Name", "R&D", profiles)
    editor.fill("Master", "yarn", profiles)
    editor.fill("Folder", "nowhere", profiles)
    editor.click("Add Property", BUTTON, profiles)
    editor.type("spark.my.token\thunter2")
    editor.click("Save Profile", BUTTON, profiles)
    editor.expect("absolute path", within=profiles)
    editor.fill("Folder", str(riffle.folder / "shared"), profiles)
    editor.click("Save Profile", BUTTON, profiles)
    editor.find("R&D", "list item", profiles)
    editor.dismiss("Spark Profiles")
    editor.pick("Spark profile", "R&D", within=settings)
    editor.dismiss("Run Settings")
    chosen = {"backend": "spark", "spark_profile": "R&D"}
    expect_saved(editor, path, lambda steps: saved(path, "settings") == chosen)

    spark.set_mode("hang")
    editor.click("Run", BUTTON)
    send = editor.find("Send", LABEL, editor.find(QUESTION))
    assert not spark.launches
    editor.click(send)
    editor.expect("Writing out.csv · 3 of 8 tasks")
    editor.click("Cancel", BUTTON, editor.results)
    editor.expect("Cancelled after")
    assert not spark.is_running() and spark.launches[0]["secrets"] == "spark.my.token=hunter2\n"

    spark.set_mode("")
    editor.click("Run", BUTTON)
    editor.click("Send", LABEL, editor.find(QUESTION))
    editor.expect("Wrote 3 rows to out.csv")
    assert riffle.lines() == PLACES


def test_a_sample_from_spark_lands_in_the_panel(start, riffle, spark):
    editor = start(riffle.flow(*riffle.tables(places=PLACES), writer()))
    select(editor, "places.csv")
    dialog = open_new_sample(editor)
    editor.click("The first rows", within=dialog)
    editor.click("Spark", within=dialog)
    editor.click("Take Sample", BUTTON)
    editor.expect("3 rows · just now · Spark", within=editor.region("Samples"))
    assert len(spark.launches) == 1

    spark.set_mode("crash")
    dialog = open_new_sample(editor)
    editor.click("Spark", within=dialog)
    editor.click("Take Sample", BUTTON, dialog)
    editor.expect("No route to the master", within=editor.find("No Sample Was Taken"))


def test_spark_on_this_computer_asks_before_it_writes_to_another(start, riffle, spark):
    editor = start(riffle.flow(*riffle.tables(places=PLACES), writer(path="mock://lake/places"),
                               settings={"backend": "spark"}))
    editor.click("Run", BUTTON)
    question = editor.find("Send This Job to Spark?")
    editor.expect("mock://lake/places", within=question)
    editor.click("Cancel", LABEL, question)
    editor.wait_gone("Send This Job to Spark?")
    assert not spark.launches


def test_without_spark_an_address_says_what_to_do_and_what_to_install(start, riffle, monkeypatch):
    monkeypatch.setenv("PATH", path_without_spark())
    editor = start(riffle.flow(reader(path="file:///nowhere/orders.csv"), writer()))
    select(editor, "orders.csv")
    editor.expect("take a sample on Spark")
    editor.expect("pyspark", within=open_new_sample(editor))
    editor.click("Take Sample", BUTTON)
    editor.expect("Spark Is Not Installed", within=editor.application)
