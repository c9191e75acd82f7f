import json
import zipfile
from pathlib import Path

import pytest
from django.contrib.auth.models import User

from corpus.errors import Conflict, InvalidInput
from corpus.models import Edition, Game
from rulesite.backups.archive import open_backup
from rulesite.backups.writing import write_backup
from rulings.actions.rulings import withdraw_ruling
from rulings.models import Ruling
from tests.agents import Agents
from tests.logging_in import with_password
from tests.making import add_game, add_member, add_ruling, command, publish

RULES = "1.1 Each player draws five cards.\n\n1.2 The youngest player goes first.\n"


@pytest.fixture
def backup(transactional_db, book, tmp_path):
    publish(book, "2026", {"1.1": "Each player draws 3½ cards."})
    withdraw_ruling(add_ruling(book, cites="1.1"), by=add_member(book.game, "editor"), reason="A mistake")
    command("backup", tmp_path / "site.zip")
    return tmp_path / "site.zip"


@pytest.fixture(params=["sqlite", "postgresql"])
def site_on_each_database(request, make_site):
    if request.param == "sqlite":
        return make_site
    return lambda: make_site(DATABASE_URL=request.getfixturevalue("postgres_server").new_database())


def rewritten(path, change):
    copy = path.with_name("changed.zip")
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return copy


def tables(path):
    with open_backup(path) as (_, manifest):
        return {
            label: table
            for label, table in manifest.tables.items()
            if label not in ("corpus.job", "corpus.schedule")
        }


def test_restoring_over_a_site_takes_a_flag_and_keeps_the_site_that_it_replaces(backup, settings):
    add_game("later")
    with pytest.raises(Conflict, match=r"in use \(games: 2, users: 1\).*--replace"):
        command("restore", backup)

    printed = command("restore", backup, "--replace")

    assert [game.slug for game in Game.objects.all()] == ["skirmish"]
    assert User.objects.get().check_password("password")
    assert json.loads(bytes(Edition.objects.get().source.data)) == {"1.1": "Each player draws 3½ cards."}
    latest = Ruling.objects.get().history.first()
    assert (latest.history_user.username, latest.history_change_reason) == ("skirmish-editor", "A mistake")
    assert "1.1" in command("search", "draws")
    assert add_game("next").pk > Game.objects.get(slug="skirmish").pk
    kept = max((settings.DATA_DIR / "backups").iterdir())
    assert (str(kept) in printed, tables(kept)["corpus.game"].rows) == (True, 2)


@pytest.mark.parametrize("damage", ["cut short", "flipped bit", "edited row", "later release", "no backup"])
def test_a_damaged_backup_is_refused_and_the_site_is_untouched(backup, damage):
    data = bytearray(backup.read_bytes())
    if damage == "flipped bit":
        with zipfile.ZipFile(backup) as archive:
            data[archive.getinfo("tables/corpus.section.jsonl").header_offset + 120] ^= 1
    backup.write_bytes({"cut short": data[:-200], "no backup": b"Rules"}.get(damage, data))
    if damage == "edited row":
        backup = rewritten(backup, lambda name, content: content.replace(b"A mistake", b"No mistake"))
    if damage == "later release":
        backup = rewritten(
            backup, lambda name, content: content.replace(b'"0001_initial"', b'"9999_later"', 1)
        )
    add_game("later")

    with pytest.raises(InvalidInput, match="Upgrade" if damage == "later release" else "damaged"):
        command("restore", backup, "--replace")
    assert Game.objects.count() == 2


def test_a_restore_that_fails_halfway_changes_nothing(backup, monkeypatch):
    add_game("later")

    def full_disk(*args, **kwargs):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("rulesite.backups.restoring.call_command", full_disk)
    with pytest.raises(OSError, match="No space"):
        command("restore", backup, "--replace")

    assert Game.objects.count() == 2


def test_a_backup_never_replaces_a_file_or_leaves_half_of_one(backup, monkeypatch):
    with pytest.raises(Conflict, match="exists already"):
        command("backup", backup)

    monkeypatch.setattr("os.fsync", lambda descriptor: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        write_backup(backup.with_name("second.zip"))
    assert [path.name for path in backup.parent.iterdir()] == ["site.zip"]


@pytest.mark.slow
def test_a_site_moves_to_postgresql_and_back_with_every_row(make_site, postgres_server):
    embedded, shared, back = make_site(), make_site(DATABASE_URL=postgres_server.new_database()), make_site()
    embedded.start(demo=True)
    with Agents() as agents:
        agents.by_oauth(with_password("admin", embedded.first_password()), site=embedded)
    first, second, third = (site.folder / "site.zip" for site in (embedded, shared, back))

    embedded.run("backup", first)
    shared.run("restore", first)
    shared.run("backup", second)
    back.run("restore", second)
    back.run("backup", third)

    assert tables(first) == tables(second) == tables(third)
    assert tables(first)["rulings.ruling"].rows > 5
    assert tables(first)["oauth2_provider.refreshtoken"].rows == 1
    assert shared.json("search", "castling", "--game", "chess")["results"]
    shared.run("ingest", shared.write("rules.txt", RULES), "--game", "new")
    shared.run("restore", first, "--replace")
    assert "no game" in shared.refusal("show", "1.1", "--game", "new")


@pytest.mark.slow
def test_an_upgrade_backs_up_first_and_that_backup_is_migrated_as_it_is_restored(site_on_each_database):
    old, new = site_on_each_database(), site_on_each_database()
    old.run("ingest", old.write("rules.txt", RULES), "--game", "cards")
    old.run("migrate", "rulesite", "zero", "--skip-checks")

    upgraded = old.attempt("show", "1.1")

    [kept] = (old.data / "backups").iterdir()
    assert (str(kept) in upgraded.stderr, "five cards" in upgraded.stdout) == (True, True)
    assert "rulesite.milestone" not in tables(kept)
    new.run("restore", kept)
    assert new.python("from rulesite.models import Milestone; print(Milestone.objects.count())") == "0"
    assert "five cards" in new.run("show", "1.1")


@pytest.mark.slow
def test_a_backup_from_the_first_release_opens_whole(site_on_each_database):
    real_site = site_on_each_database()
    real_site.run("restore", Path(__file__).with_name("backup-version-1.zip"))

    [ruling] = real_site.json("show", "4.3", "--book", "core")["rulings"]
    assert (ruling["number"], ruling["cites"][0]["cited_as"]) == ("Q1", "4.2")
    assert real_site.json("show", "5.3")["rulings"][0]["needs_review"]
    assert not ruling["needs_review"]
    latest = "Ruling.objects.get(number='Q3').history.first()"
    told = real_site.python(
        f"from rulings.models import Ruling; last = {latest}; print(last.history_user, last.status)"
    )
    assert told == "editor withdrawn"
