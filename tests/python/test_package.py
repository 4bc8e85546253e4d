"""The package ravel_apl, as a user meets it."""

import collections
import contextlib
import copy
import decimal
import doctest
import gc
import io
import os
import pickle
import signal
import subprocess
import sys
import threading
import unittest
import weakref
from pathlib import Path

import numpy
from numpy.testing import assert_array_equal

import ravel_apl
from ravel_apl import APL, APLError

SPIN = "∇SPIN\n'started'\nL:→L\n∇"


class Case(unittest.TestCase):
    def setUp(self):
        self.apl = APL()
        self.addCleanup(self.apl.close)
        self.same = self.apl.fn("⊢")

    def assert_exactly(self, actual, expected):
        self.assertEqual(repr(actual), repr(expected))

    def assert_fails(self, name, action, *arguments):
        with self.assertRaises(APLError) as caught:
            action(*arguments)
        self.assertEqual(caught.exception.name, name)
        return caught.exception


class Conversions(Case):
    def test_plain_values_come_back_as_they_went(self):
        record = {"name": "Åsa", "tags": ["a", "bc"], "": None, "in": {"n": 1, "x": 2.5}}
        for value in [0, -(2**63), 2.5, 1 - 2j, "", "a", "é⍴😀\0", ["ab", 1, [2.5, "c"]], record]:
            self.assert_exactly(self.same(value), value)

    def test_other_scalars_become_numbers(self):
        for value, expected in [
            (True, 1),
            (2**70, 2.0**70),
            (-0.0, 0.0),
            (numpy.int8(-3), -3),
            (numpy.float32(0.5), 0.5),
            (numpy.array(7), 7),
            (decimal.Decimal("0.25"), 0.25),
        ]:
            self.assert_exactly(self.same(value), expected)

    def test_values_are_what_apl_would_write(self):
        for value, source in [
            ([1, 2.5], "1 2.5"),
            ([[1, 2], (3,)], "(1 2)(,3)"),
            ([], "⍬"),
            (range(1, 4), "⍳3"),
            ("a", ",'a'"),
            (b"ab", "'ab'"),
            (numpy.array(["ab", "cde"]), "'ab' 'cde'"),
            (numpy.array([["a", "⍴"]]), "1 2⍴'a⍴'"),
            (numpy.zeros((0, 3)), "0 3⍴0"),
            (numpy.array([2**64 - 1], "u8"), ",2*64"),
        ]:
            self.apl["V"] = value
            self.assertEqual(self.apl.eval(f"V≡{source}"), 1, source)

    def test_a_mapping_keeps_its_order(self):
        ordered = collections.OrderedDict(a=1, b=2)
        ordered.move_to_end("a")
        self.assertEqual(list(self.same(ordered)), ["b", "a"])

    def test_every_dtype_and_layout_keeps_its_items(self):
        random = numpy.random.default_rng(1)
        for dtype in "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16 >i4 >f8".split():
            whole = random.integers(0, 2 if dtype == "?" else 127, (6, 70)).astype(dtype)
            for array in [whole, whole.T, whole[::2, ::-3], whole[0], whole[:0]]:
                assert_array_equal(self.same(array), array)
                assert_array_equal(self.apl.fn("{+/⍵×3}")(array), (array * 1j * 3).sum(-1) / 1j)

    def test_nested_and_character_arrays_keep_their_shape(self):
        for source in ["2 2⍴'ab' 1 (2 3) (⊂4 5)", "⊂1 2", "2 3⍴'abc⍴ef'", "2 0⍴''"]:
            self.apl["V"] = self.apl.eval(source)
            self.assertEqual(self.apl.eval(f"V≡{source}"), 1, source)

    def test_narrow_integers_are_widened_unless_asked(self):
        assert_array_equal(self.apl.eval("⍳100") * 2, numpy.arange(2, 201, 2))
        self.assert_exactly(self.apl.eval("70⍴1 0 0") * 2, numpy.resize([2, 0, 0], 70))
        narrow = APL(widen=False)
        self.assertEqual(narrow.eval("⍳100").dtype, "i1")
        self.assert_exactly(narrow.eval("1<⍳3"), numpy.array([False, True, True]))

    def test_what_apl_cannot_hold_is_refused(self):
        self.apl["V"] = 1
        for value in [float("nan"), numpy.array([1, numpy.inf]), [[complex(0, numpy.nan)]]]:
            self.assert_fails("DOMAIN ERROR", self.apl.__setitem__, "V", value)
        masked = numpy.ma.masked_array([1, 2], [0, 1])
        for value in [object(), {1}, {1: 2}, [print], numpy.datetime64("2020"), masked]:
            self.assertRaises(TypeError, self.apl.__setitem__, "V", value)
        ring = []
        ring.append(ring)
        self.assertRaises(RecursionError, self.same, ring)
        self.assertRaises(ValueError, self.apl.eval, "⎕UCS 1114112")
        self.assertRaises(OverflowError, self.same, 10**400)
        self.assert_fails("SYSTEM LIMIT (rank)", self.same, numpy.zeros((1,) * 17))
        self.assertEqual(self.apl["V"], 1)


class Sharing(Case):
    def test_arrays_go_in_and_out_without_a_copy(self):
        for dtype in ["f8", "i8", "c16"]:
            array = numpy.arange(1000).astype(dtype)
            self.apl["X"] = array
            self.assertTrue(numpy.shares_memory(self.apl["X"], array))

    def test_apl_never_writes_a_lent_array(self):
        array = numpy.arange(1000.0)
        self.apl["X"] = array
        self.apl.run("X[1]←5 ⋄ X←1+X")
        self.apl.fn("{⍵+1}")(array)
        assert_array_equal(array, numpy.arange(1000.0))

    def test_a_result_is_writable_only_if_apl_has_no_use_for_it(self):
        self.apl.run("X←0.5+⍳1000")
        shared = self.apl["X"]
        self.assertRaises(ValueError, shared.setflags, write=True)
        self.apl.eval("X+1")[0] = 9
        self.apl.run("X[1]←0")
        self.assertEqual(shared[0], 1.5)

    def test_a_loan_ends_when_apl_lets_go(self):
        array = numpy.arange(1000.0)
        alive = weakref.ref(array)
        self.apl["X"] = array
        del array
        self.assertIsNotNone(alive())
        del self.apl["X"]
        self.assertIsNone(alive())

    def test_a_result_outlives_its_interpreter(self):
        apl = APL()
        result = apl["X"] = apl.eval("0.5+⍳1E5")
        alive = weakref.ref(result)
        del apl
        gc.collect()
        self.assertEqual(result[-1], 100000.5)
        del result
        self.assertIsNone(alive())


class Running(Case):
    def test_variables(self):
        self.apl["⎕IO"] = 0
        self.apl["∆x"] = 3
        self.assertEqual((self.apl["⎕IO"], self.apl.eval("+/⍳∆x")), (0, 3))
        self.assertEqual([name in self.apl for name in ["∆x", "y", "1", "", 5]], [1, 0, 0, 0, 0])
        self.assertRaises(KeyError, self.apl.__getitem__, "y")
        self.assert_fails("SYNTAX ERROR", self.apl.__setitem__, "two words", 1)
        self.assertNotIn("∆x", APL())

    def test_functions(self):
        self.assertIsNone(self.apl.eval("∇Z←A LESS B\nZ←A-B\n∇"))
        self.assertEqual(self.apl.fn("LESS")(5, 3), 2)
        a, b = numpy.arange(6.0).reshape(2, 3), numpy.arange(12.0).reshape(3, 4)
        assert_array_equal(self.apl.fn("{⍺+.×⍵}")(a, b), a @ b)
        self.assertRaises(TypeError, self.same)

    def test_an_array_is_not_a_function(self):
        self.apl.run("V←1 2\n∇Z←NILADIC\nZ←1\n∇")
        for source in ["V", "V[1]", "1 2", "NILADIC"]:
            self.assert_fails("SYNTAX ERROR", self.apl.fn(source), 2)
            self.assert_fails("SYNTAX ERROR", self.apl.fn(source), 2, 3)

    def test_a_function_may_end_with_a_comment(self):
        self.assertEqual(self.apl.fn("+/ ⍝ It's the sum")([1, 2]), 3)
        self.assertEqual(self.apl.fn("{⍵,'⍝#'}")("a"), "a⍝#")
        self.assertEqual(APL(dyalog=True).fn("{ ⍝ one\n  ⍵+1 ⍝ two\n} ⍝ three")(1), 2)

    def test_a_call_returns_a_shy_result_and_needs_none(self):
        apl = APL(dyalog=True)
        self.assertEqual(apl.fn("{z←⍵+1}")(1), 2)
        self.assertEqual(apl.fn("⎕FX")(["KEEP x", "kept←x"]), "KEEP")
        self.assertIsNone(apl.fn("KEEP")(5))
        self.assertEqual(apl["kept"], 5)

    def test_an_interpreter_is_not_copied(self):
        self.assertRaises(TypeError, copy.copy, self.apl)
        self.assertEqual(self.apl.eval("1"), 1)

    def test_a_repeated_call_sees_what_has_changed(self):
        call = self.apl.fn("{F ⍳⍵}")
        self.assert_fails("VALUE ERROR", call, 3)
        self.apl.run("F←{+/⍵}")
        self.assertEqual([call(3), call(4)], [6, 10])
        self.apl.run("F←{×/⍵}")
        self.assertEqual(call(4), 24)
        self.apl["⎕IO"] = 0
        self.assertEqual(call(4), 0)
        del self.apl["F"]
        self.apl["F"] = [5, 6, 7]
        self.assertEqual(call(7), 2)  # 5 6 7⍳7
        self.apl.capture(")CLEAR")
        self.assert_fails("VALUE ERROR", call, 3)

    def test_a_line_means_the_same_each_time(self):
        for _ in range(3):
            self.assertEqual(self.apl.capture("1 ⋄ 2"), "1\n2\n")
            self.assertEqual(self.apl.capture("10×⍎'1 ⋄ 2'"), "1\n20\n")
            self.assertEqual(self.apl.eval("A←0.5 1.5 ⋄ A[1]←A[1]+1 ⋄ +/A"), 3)
            literal = self.apl.eval("0.5 1.5")
            self.assertEqual(literal[0], 0.5)
            literal[0] = 9

    def test_an_error_is_an_exception(self):
        error = self.assert_fails("LENGTH ERROR", self.apl.eval, "1 2+1 2 3")
        self.assertEqual(error.message, "left has shape 2, right has shape 3")
        self.assertIn("1 2+1 2 3", str(pickle.loads(pickle.dumps(error))))

    def test_output_and_input(self):
        with contextlib.redirect_stdout(io.StringIO()) as screen:
            self.apl.run("⍳3")
            self.assertEqual(self.apl.capture("'⍴'"), "⍴\n")
        self.assertEqual(screen.getvalue(), "1 2 3\n")
        self.assertEqual(APL(input=lambda: "é⍴").eval("⌽⍞"), "⍴é")

    def test_an_exception_in_a_callback_stops_the_code(self):
        apl = APL(output=lambda text: 1 / 0)
        self.assertRaises(ZeroDivisionError, apl.run, SPIN + "\nSPIN")
        again = APL(output=lambda text: again.eval("1"))
        self.assertRaises(RuntimeError, again.run, "1")
        self.assertEqual(again.eval("2"), 2)

    def test_limits(self):
        self.assert_fails("WS FULL", APL(memory=2**20).eval, "0.5+⍳1E6")
        self.assert_fails("BAD COMMAND", APL(safe=True).run, ")HOST true")
        self.apl.close()
        self.assertRaises(ValueError, self.apl.eval, "1")

    def test_library_5_comes_with_the_package(self):
        self.apl.run(")COPY 5 FILE_IO")
        self.assertIn("FIO∆fopen", self.apl)

    def test_the_dyalog_dialect(self):
        apl = APL(dyalog=True)
        self.assertEqual(apl.fn("⊃")(["ab", "cd"]), "ab")
        self.assertEqual(apl.fn("+/÷≢")([1, 2, 6]), 3)
        self.assertEqual(apl.fn("{\n  ⍵=0:⍺ ⍝ Euclid\n  ⍵ ∇ ⍵|⍺\n}")(12, 18), 6)
        apl["⎕IO"] = 0
        self.assertEqual(apl.eval("⊃⍳1"), 0)


class Processes(Case):
    def spin_until(self, stop):
        """Runs an endless loop, which only another thread can end, and only with the GIL."""
        started = threading.Event()
        apl = APL(output=lambda text: started.set())
        held = [apl.eval("0.5+⍳1000")]

        def meanwhile():
            started.wait()
            held.clear()
            stop(apl)

        thread = threading.Thread(target=meanwhile)
        thread.start()
        try:
            apl.run(SPIN + "\nSPIN")
        finally:
            thread.join()
            self.assertEqual(apl.eval("≢⎕LC"), 0)

    def test_another_thread_can_interrupt(self):
        self.assert_fails("INTERRUPT", self.spin_until, APL.interrupt)

    def test_ctrl_c(self):
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, before)
        with self.assertRaises(KeyboardInterrupt):
            self.spin_until(lambda apl: os.kill(os.getpid(), signal.SIGINT))
        self.assertRaises(KeyboardInterrupt, signal.raise_signal, signal.SIGINT)

    def test_threads_take_turns(self):
        def count():
            for _ in range(100):
                self.apl.eval("0.5+⍳N←N+1")

        self.apl["N"] = 0
        threads = [threading.Thread(target=count) for _ in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(self.apl["N"], 400)

    def test_a_forked_child_works(self):
        total = self.apl.eval("+/1○X←⍳1E6")
        child = os.fork()
        if child == 0:
            try:
                os._exit(0 if self.apl.eval("+/1○X") == total else 1)
            finally:
                os._exit(2)
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    @unittest.skipUnless(os.path.isdir("/proc/self/task"), "threads are counted in /proc")
    def test_a_forked_child_starts_threads_of_its_own(self):
        script = Path(__file__).with_name("fork_after_threads.py")
        subprocess.run([sys.executable, script], env={**os.environ, "APL_THREADS": "3"}, check=True)


def load_tests(loader, tests, pattern):
    manual = Path(__file__).parents[2] / "docs" / "python.md"
    # A fence would otherwise be read as part of the output before it.
    text = manual.read_text("utf-8").replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, manual.name, str(manual), 0)
    tests.addTests([doctest.DocTestSuite(ravel_apl), doctest.DocTestCase(examples)])
    return tests
