"""What holds at the students' computers: the policy, the AI switch, and whom to turn to at the school."""

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.register import Register
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.teacher.class_store import ClassStore
from escola_tui.classroom.teacher.sending import Recipients
from escola_tui.classroom.teacher.typed_values import contact_text
from escola_tui.school.stored.directives import SetContact, SwitchAi


class ClassRules:
    """`Classroom.rules`."""

    def __init__(self, store: ClassStore) -> None:
        self._store = store

    @property
    def contact(self) -> str:
        latest_first = (sent.directive for sent in reversed(self._store.register.sent))
        return next((one.text for one in latest_first if isinstance(one, SetContact)), "")

    def set_contact(self, text: str) -> None:
        """Name whom a student in distress can turn to at this school, or with no text nobody."""
        text = contact_text(text)
        if text != self.contact:
            self._store.send(lambda name, serial: SetContact(id=name, serial=serial, text=text), None)

    def contact_sentence(self, say: Translator) -> str:
        return say("classroom.contact_set", text=self.contact) if self.contact else say("classroom.contact_off")

    def switch_ai(self, on: bool, to: Recipients = None) -> None:
        """Turn the model on or off. Turning it on allows only what the policy allows."""
        self._store.send(lambda name, serial: SwitchAi(id=name, serial=serial, on=on), to)

    def set_policy(self, policy: Policy) -> None:
        """Set the policy, with the provider's defaults filled in so that every computer uses the same model."""
        from escola_tui.tutor.connection import resolve

        resolved = policy.replace(connection=resolve(policy.connection))

        def edit(register: Register, revision: int) -> Register:
            if resolved == register.terms.policy:
                return register
            return register.replace(terms=register.terms.replace(policy=resolved, revision=revision))

        self._store.change(edit)
