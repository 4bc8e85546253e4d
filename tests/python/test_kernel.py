"""The Jupyter kernel, through the client that notebooks use."""

import os
import subprocess
import sys
import tempfile
import unittest
from unittest import mock
from xml.etree import ElementTree

try:
    import ipykernel  # noqa: F401
    from jupyter_client.manager import KernelManager
except ImportError:
    raise unittest.SkipTest("the kernel needs ipykernel")

PATIENCE = 120


class Kernel(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        home = tempfile.TemporaryDirectory()
        cls.addClassCleanup(home.cleanup)
        settings = mock.patch.dict(
            os.environ,
            JUPYTER_DATA_DIR=home.name,
            IPYTHONDIR=home.name,
            PYDEVD_DISABLE_FILE_VALIDATION="1",
        )
        settings.start()
        cls.addClassCleanup(settings.stop)
        install = [sys.executable, "-m", "ravel_apl.kernel", "install"]
        subprocess.run(install, check=True, stdout=subprocess.DEVNULL)

        address = os.path.join(home.name, "socket")
        cls.manager = KernelManager(kernel_name="ravel-apl", transport="ipc", ip=address)
        cls.manager.start_kernel()
        cls.addClassCleanup(cls.manager.shutdown_kernel)
        cls.client = cls.manager.client()
        cls.client.start_channels()
        cls.addClassCleanup(cls.client.stop_channels)
        cls.client.wait_for_ready(PATIENCE)

    def execute(self, code, on_output=lambda: None, **options):
        """The reply, and the kind and content of each output."""
        outputs = []

        def collect(message):
            if message["msg_type"] in ("stream", "display_data", "error"):
                outputs.append((message["msg_type"], message["content"]))
                on_output()

        reply = self.client.execute_interactive(
            code, output_hook=collect, stop_on_error=False, timeout=PATIENCE, **options
        )
        return reply["content"], outputs

    def printed(self, code, **options):
        reply, outputs = self.execute(code, **options)
        self.assertEqual(reply["status"], "ok", reply)
        return "".join(content["text"] for _, content in outputs)

    def ask(self, request, *arguments):
        return request(*arguments, reply=True, timeout=PATIENCE)["content"]

    def completed(self, code):
        reply = self.ask(self.client.complete, code + " rest", len(code))
        return [code[: reply["cursor_start"]] + match for match in reply["matches"]]

    def test_cells_share_a_workspace_and_results_are_boxed(self):
        self.assertEqual(self.printed("∇Z←TWICE X\nZ←2×X\n∇"), "")
        self.assertEqual(self.printed("TWICE 4\n5"), "8\n5\n")
        self.assertIn("│ab│", self.printed("'ab' (1 2)"))
        self.assertEqual(self.printed("1", silent=True), "")

    def test_an_error_follows_the_output_and_ends_the_cell(self):
        reply, outputs = self.execute("1\n1 2+1 2 3\n2")
        self.assertEqual((reply["status"], reply["ename"]), ("error", "LENGTH ERROR"))
        self.assertEqual([kind for kind, _ in outputs], ["stream", "error"])
        self.assertIn("left has shape 2", outputs[1][1]["traceback"][0])

    def test_an_interrupt_keeps_the_workspace(self):
        self.printed("KEPT←7\n∇SPIN\n1\nL:→L\n∇")
        interrupts = [self.manager.interrupt_kernel]
        reply, _ = self.execute("SPIN", on_output=lambda: interrupts and interrupts.pop()())
        self.assertEqual(reply["ename"], "INTERRUPT")
        self.assertEqual(self.printed("KEPT"), "7\n")

    def test_a_plot_is_a_picture_in_its_place(self):
        _, outputs = self.execute("1\n)PLOT 1 4 9 --title 'a<b'\n2")
        self.assertEqual([kind for kind, _ in outputs], ["stream", "display_data", "stream"])
        picture = ElementTree.fromstring(outputs[1][1]["data"]["image/svg+xml"])
        self.assertIn("a<b", list(picture.itertext()))

    def test_input(self):
        text = self.printed("≢⍞", allow_stdin=True, stdin_hook=lambda _: self.client.input("⍴⍴⍴"))
        self.assertEqual(text, "3\n")
        self.assertEqual(self.execute("⍞", allow_stdin=False)[0]["status"], "error")

    def test_a_flood_is_cut(self):
        text = self.printed("⎕←20000 70⍴'x'")
        self.assertLess(len(text), 1_001_000)
        self.assertIn("left out", text[-100:])

    def test_completion(self):
        self.printed("total∆a←total∆b←1")
        self.assertEqual(self.completed("1\n😀+tot"), ["1\n😀+total∆a", "1\n😀+total∆b"])
        self.assertEqual(self.completed("2×⎕uc"), ["2×⎕UCS"])
        self.assertEqual(self.completed("  )plo"), ["  )PLOT"])
        self.assertEqual(self.completed("(1)total∆a"), ["(1)total∆a"])
        self.assertEqual(self.completed("+/`i"), ["+/⍳"])
        self.assertEqual(self.completed("2``resh"), ["2⍴"])

    def test_help(self):
        self.printed("TABLE←2 3⍴0\nHALF←{⍵÷2}")
        for code, part in [("2⍴", "eshape"), ("1+TABLE", "2 3"), ("HALF", "⍵÷2"), (")PLOT", "--x")]:
            self.assertIn(part, self.ask(self.client.inspect, code)["data"]["text/plain"])
        self.assertFalse(self.ask(self.client.inspect, "nosuchname")["found"])

    def test_a_console_learns_whether_to_read_on(self):
        for code, status in [
            ("∇F\n1", "incomplete"),
            ("∇F\n'{'\n∇", "complete"),
            (":For I :In ⍳3\n:If I=2 ⋄ I ⋄ :EndIf", "incomplete"),
            (":Repeat\n:until 1", "complete"),
        ]:
            request = self.client.is_complete(code)
            reply = self.client.get_shell_msg(timeout=PATIENCE)
            while reply["parent_header"]["msg_id"] != request:
                reply = self.client.get_shell_msg(timeout=PATIENCE)
            self.assertEqual(reply["content"]["status"], status)
