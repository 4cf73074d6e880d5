from PySide6.QtWidgets import QFileDialog, QLineEdit

from app.window.taste.chart import AgreementChart


def pick(app, path):
    dialog = app.dialog(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    app.activate()
    app.settle()


def test_a_finished_review_shows_and_its_taste_can_be_shared(trip, tmp_path):
    trip.press("Ctrl+3")
    page = trip.window.tabs.page
    assert page.currentWidget().title.text() == "Your taste will show here"

    trip.press("Ctrl+1")
    trip.push("Done")
    trip.press("Ctrl+3")
    assert (page.portrait.choices, page.portrait.kept) == (10, 2)
    chart = page.findChild(AgreementChart)
    assert chart.accessibleDescription() == "Trip: you kept 2 of 2 suggestions"
    assert not chart.grab().isNull()

    trip.push("Export My Taste…")
    pick(trip, tmp_path / "Cats & dogs")
    trip.push("Import a Taste…")
    pick(trip, tmp_path / "Cats & dogs.keepsake-taste")
    assert page.portrait.imported == ["Cats & dogs"]
    trip.push("Remove Cats & dogs")
    assert page.portrait.imported == []
