"""Invitations, roles and API tokens."""

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from corpus.actions.members import invite, remove_member, set_role
from corpus.actions.tokens import issue_token, revoke_token, user_for_token
from corpus.actors import OPERATOR
from corpus.errors import Forbidden, NotFound
from corpus.models import ApiToken, Invitation
from tests.editing import Desk, address, administrator, desk
from tests.making import add_game, add_member, command

ACCOUNT = {"username": "nia", "password1": "seven lively otters", "password2": "seven lively otters"}


@pytest.fixture
def owner(game):
    return desk(game, "owner", "olive")


def link_from(owner, **fields):
    return owner.open("corpus/invitation/add/").press("Make the link", **fields).texts("//code")[0]


def roles(game):
    return dict(game.memberships.values_list("user__username", "role"))


def test_an_invited_colleague_makes_an_account_and_the_link_is_spent(game, owner):
    link = link_from(owner, role="contributor", note="Nia")
    offer = Desk().open(link)

    assert "didn’t match" in offer.press("and join", **ACCOUNT | {"password2": "x"}).texts("//main")[0]
    joined = offer.press("and join", **ACCOUNT)

    assert (joined.url, joined.messages) == ("/admin/", ["Welcome. You are contributor of Skirmish."])
    assert Desk().post(link, **ACCOUNT | {"username": "eve"}).status == 404
    assert (roles(game), User.objects.count()) == ({"olive": "owner", "nia": "contributor"}, 2)
    listed = owner.open("corpus/invitation/")
    assert listed.rows[0][:3] == ["Nia", "Contributor", "Accepted"]
    assert link.split("/")[-2] not in listed.response.content.decode()


def test_someone_with_an_account_logs_in_to_join(game, owner):
    add_member(add_game("other"), "editor", "max")
    login = Desk().open(link_from(owner)).follow("Log in")

    login.press("arrow_forward", username="max", password="password").press("Join as max")

    assert roles(game)["max"] == "editor"


def test_an_invitation_never_lowers_a_role(game, owner):
    owner.post(link_from(owner, role="contributor"))

    assert roles(game) == {"olive": "owner"}


@pytest.mark.parametrize("ending", ["expired", "cancelled", "sender removed"])
def test_a_link_stops_working(game, owner, ending):
    link = link_from(owner)
    if ending == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    elif ending == "cancelled":
        owner.open("corpus/invitation/").follow("Cancel").press("Stop it")
    else:
        add_member(game, "owner")
        remove_member(owner.user.memberships.get(), by=OPERATOR)

    assert Desk().post(link, **ACCOUNT).status == 404
    assert not User.objects.filter(username="nia").exists()


def test_the_last_owner_stays(game, owner):
    member, colleague = owner.user.memberships.get(), add_member(game, "editor", "ed").memberships.get()
    refusal = ["olive is the only owner of Skirmish. Make someone else an owner first."]

    assert owner.edit(member).save(role="editor").errors == refusal
    assert owner.edit(member, "delete").press("Remove").errors == refusal
    assert "The only owner of Skirmish" in administrator().edit(owner.user, "delete").text
    owner.edit(colleague).save(role="owner")
    owner.edit(member, "delete").press("Remove")

    assert roles(game) == {"ed": "owner"}


def test_only_owners_manage_members_and_only_administrators_see_accounts(game, owner):
    editor = desk(game)

    with pytest.raises(Forbidden):
        invite(game, "owner", by=editor.user)
    with pytest.raises(Forbidden):
        set_role(game, editor.user, "owner", by=editor.user)
    assert editor.post(address(editor.user.memberships.get()), role="owner").status == 404
    assert owner.open("corpus/membership/add/").status == owner.open("auth/user/").status == 403


def test_an_administrator_makes_an_account_that_may_add_games(game):
    root = administrator()
    root.post("auth/user/add/", **ACCOUNT).save(may_add_games="on")
    nia = Desk(User.objects.get(username="nia"))

    root.post("corpus/membership/add/", user=nia.user.pk, role="contributor")
    nia.post("corpus/game/add/", name="Hers")

    assert dict(nia.user.memberships.values_list("game__slug", "role")) == {
        "skirmish": "contributor",
        "hers": "owner",
    }
    assert root.edit(root.user).save(is_superuser=None).errors == [
        "This is the site’s only administrator. Make another one first."
    ]


def test_a_token_is_shown_once_and_works_until_it_is_revoked(game):
    editor = desk(game)

    [secret] = editor.post("corpus/apitoken/add/", name="Bot").texts("//code")

    assert (user_for_token(secret), user_for_token(secret + "x")) == (editor.user, None)
    listed = editor.open("corpus/apitoken/")
    assert secret not in listed.response.content.decode() + str(ApiToken.objects.values().get())
    listed.follow("Revoke").press("Revoke")
    assert user_for_token(secret) is None


def test_a_token_is_its_users_alone_and_stops_with_their_account(game, owner):
    user = add_member(game, "editor")
    token, secret = issue_token(user, "Bot", by=user)

    with pytest.raises(Forbidden):
        revoke_token(token, by=owner.user)
    with pytest.raises(Forbidden):
        issue_token(user, "Mine", by=owner.user)
    User.objects.filter(pk=user.pk).update(is_active=False)
    assert user_for_token(secret) is None


def test_the_token_command(game):
    user = add_member(game, "editor", "edith")

    secret = command("token", "edith", "--name", "Bot").strip()

    pk = ApiToken.objects.get().pk
    assert command("token", "edith", "--list") == f"{pk}\tBot\tlast used: never\n"
    assert user_for_token(secret) == user
    command("token", "edith", "--revoke", pk)
    assert user_for_token(secret) is None
    with pytest.raises(NotFound, match="Did you mean edith"):
        command("token", "edit")
