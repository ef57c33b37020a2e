import pytest

from escola_tui.school.core.commands import Verb
from escola_tui.study.updates import Changed
from tests.support.screen import NARROW, driving, sitting, student_app

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("lang", ["en", "pt-BR"])
async def test_help_shows_what_is_useful_now_on_one_screen_and_everything_after_enter(lang):
    async with sitting(size=NARROW, lang=lang) as user:
        say = user.app.say
        await user.press("f1")
        assert user.reads(say("help.now_experience").replace("`", ""))
        await user.press("f1")
        await user.to_exercise()
        await user.say("/help")
        page = user.app.screen.query_one("TextPage")
        assert user.reads(say("help.now_practice"))
        assert user.reads(Verb.STARTER.spelt(say))
        assert not page.overflows
        assert Verb.PERSONA.spelt(say) not in page.text
        await user.press("enter")
        assert all(verb.usage(say) in page.text for verb in Verb)


async def test_commands_of_no_use_now_are_not_listed_but_still_obeyed():
    async with sitting() as user:
        await user.to_exercise()
        await user.type("/")
        listed = [completion.line.strip() for completion in user.panes.tutor.completions.offered]
        assert listed[:2] == ["/starter", "/read"]
        assert not {"/easier", "/never", "/persona", "/teacher", "/rename"} & set(listed)
        await user.say("never")
        assert user.reads("The placement is over.")


async def test_the_first_screen_greets_the_name_as_it_is_typed():
    async with driving(student_app(), NARROW) as user:
        assert user.reads('print("Hello, world!")')
        await user.type('Zé [/] "B"')
        assert user.reads(r'print("Hello, Zé [/] \"B\"!")')
        assert user.reads('▸ Hello, Zé [/] "B"!')


async def test_a_listeners_error_is_not_swallowed():
    async def publish_to_a_broken_listener():
        async with sitting() as user:
            user.app.store.updates.subscribe(user.panes, lambda update: 1 / 0)
            user.app.store.updates.publish(Changed())
            await user.settle()

    with pytest.raises(ZeroDivisionError):
        await publish_to_a_broken_listener()
