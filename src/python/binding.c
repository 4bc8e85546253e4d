/* binding.c: the module, and its Interpreter, whose methods run code without the GIL. Each takes
 * the APL object first and keeps no reference to it, so the two form no cycle. */
#include "python/binding.h"

#include <pthread.h>
#include <signal.h>

Numpy numpy;

PyObject *raise_apl_error(Interpreter *self)
{
    HELD PyObject *error =
        PyObject_CallMethod(self->host, "_error", "yyy", apl_error_name(self->apl),
                            apl_error_message(self->apl), apl_error_report(self->apl));
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    return NULL;
}

/* Callbacks. An exception in one stops the APL code, and is raised again when that has ended. */

/* Calls a method of the host with n bytes, if there are any. The GIL is held. */
static PyObject *call_host(Interpreter *self, const char *method, const char *bytes, size_t n)
{
    if (self->raised[0])
        return NULL;
    PyObject *result =
        PyObject_CallMethod(self->host, method, bytes ? "y#" : "", bytes, (Py_ssize_t)n);
    if (!result) {
        PyErr_Fetch(&self->raised[0], &self->raised[1], &self->raised[2]);
        apl_interrupt(self->apl);
    }
    return result;
}

static void write_output(void *self, const char *bytes, size_t n)
{
    PyGILState_STATE state = PyGILState_Ensure();
    Py_XDECREF(call_host(self, "_write", bytes, n));
    PyGILState_Release(state);
}

static void write_picture(void *self, const char *bytes, size_t n)
{
    PyGILState_STATE state = PyGILState_Ensure();
    Py_XDECREF(call_host(self, "_draw", bytes, n));
    PyGILState_Release(state);
}

static const char *read_input(void *context)
{
    Interpreter *self = context;
    PyGILState_STATE state = PyGILState_Ensure();

    Py_XSETREF(self->line, call_host(self, "_read", NULL, 0));
    const char *line =
        self->line && PyBytes_Check(self->line) ? PyBytes_AsString(self->line) : NULL;
    PyGILState_Release(state);
    return line;
}

/* Ctrl-C. Python's handler only leaves a note for the main thread, which would not read it until
 * the APL code had ended. So while that thread runs APL, a handler of ours stands in front. */

static Apl *volatile foreground; /* What the main thread is running, or NULL. */
static struct sigaction pythons_action;
static unsigned long main_thread;

/* In a child, Python takes the thread that forked for the main one. */
static void adopt_main_thread(void)
{
    main_thread = PyThread_get_thread_ident();
}

static bool find_main_thread(void)
{
    HELD PyObject *module = PyImport_ImportModule("threading");
    HELD PyObject *thread = module ? PyObject_CallMethod(module, "main_thread", NULL) : NULL;
    HELD PyObject *ident = thread ? PyObject_GetAttrString(thread, "ident") : NULL;

    if (!ident)
        return false;
    main_thread = PyLong_AsUnsignedLong(ident);
    pthread_atfork(NULL, NULL, adopt_main_thread);
    return !PyErr_Occurred();
}

static void on_interrupt(int number)
{
    if (foreground)
        apl_interrupt(foreground);
    pythons_action.sa_handler(number);
}

/* False if the signal is ignored, is fatal or has a handler that Python did not set. */
static bool intercept_interrupts(void)
{
    sigaction(SIGINT, NULL, &pythons_action);
    if (pythons_action.sa_flags & SA_SIGINFO || pythons_action.sa_handler == SIG_IGN ||
        pythons_action.sa_handler == SIG_DFL)
        return false;
    struct sigaction ours = pythons_action;
    ours.sa_handler = on_interrupt;
    return sigaction(SIGINT, &ours, NULL) == 0;
}

/* A handler that a callback has set meanwhile is put back. */
static void stop_intercepting(void)
{
    struct sigaction current;

    sigaction(SIGINT, &pythons_action, &current);
    if (current.sa_handler != on_interrupt)
        sigaction(SIGINT, &current, NULL);
}

/* Running. */

typedef enum { RUN, EVAL, CALL, GET, SET, COMPLETE } Action;

typedef struct {
    Action action;
    const char *text;
    AplValue *left, *right; /* Or NULL. */
    AplValue *result;
} Request;

static bool carry_out(Apl *apl, Request *request)
{
    switch (request->action) {
    case RUN:
        return apl_run(apl, request->text);
    case SET:
        return apl_set(apl, request->text, request->right);
    case EVAL:
        request->result = apl_eval(apl, request->text);
        break;
    case GET:
        request->result = apl_get(apl, request->text);
        break;
    case COMPLETE:
        request->result = apl_completions(apl, request->text);
        break;
    case CALL:
        request->result = request->left
                              ? apl_call2(apl, request->text, request->left, request->right)
                              : apl_call1(apl, request->text, request->right);
        break;
    }
    return request->result != NULL;
}

static bool carry_out_without_gil(Interpreter *self, Request *request)
{
    bool in_main_thread = PyThread_get_thread_ident() == main_thread;
    Apl *outer = foreground; /* Not NULL if another interpreter's callback has called this one. */
    bool intercepts = in_main_thread && !outer && intercept_interrupts();

    if (in_main_thread)
        foreground = self->apl;
    self->running = true;
    PyThreadState *state = PyEval_SaveThread();
    bool succeeded = carry_out(self->apl, request);
    PyEval_RestoreThread(state);
    self->running = false;
    if (in_main_thread)
        foreground = outer;
    if (intercepts)
        stop_intercepting();
    return succeeded;
}

/* True, with the exception set, if a callback or a signal's handler has raised one. */
static bool was_disturbed(Interpreter *self)
{
    if (!self->raised[0])
        return PyErr_CheckSignals() < 0;
    PyErr_Restore(self->raised[0], self->raised[1], self->raised[2]);
    memset(self->raised, 0, sizeof self->raised);
    return true;
}

/* Converts an argument if it was given. False if that fails. */
static bool convert_argument(Interpreter *self, PyObject *object, AplValue **value)
{
    *value = object ? to_apl(self, object) : NULL;
    return !object || *value;
}

static PyObject *answer(Interpreter *self, Request *request, PyObject *left, PyObject *right)
{
    bool converted = convert_argument(self, left, &request->left) &&
                     convert_argument(self, right, &request->right);
    bool succeeded = converted && carry_out_without_gil(self, request);

    apl_release(request->left);
    apl_release(request->right);
    if (!converted || was_disturbed(self)) {
        apl_release(request->result);
        return NULL;
    }
    if (!succeeded)
        return raise_apl_error(self);
    if (!request->result)
        Py_RETURN_NONE;
    return to_python(self, request->result);
}

static bool is_available(const Interpreter *self)
{
    if (!self->apl)
        PyErr_SetString(PyExc_ValueError, "the interpreter is closed");
    else if (self->in_use)
        PyErr_SetString(PyExc_RuntimeError, "the interpreter is already running");
    return self->apl && !self->in_use;
}

/* perform(host, action, text, arguments), where those are (), (right,) or (left, right). */
static PyObject *perform(Interpreter *self, PyObject *arguments)
{
    PyObject *host;
    PyObject *given;
    int action;
    const char *text;

    if (!PyArg_ParseTuple(arguments, "OisO!", &host, &action, &text, &PyTuple_Type, &given) ||
        !is_available(self))
        return NULL;
    Py_ssize_t count = PyTuple_GET_SIZE(given);
    PyObject *left = count > 1 ? PyTuple_GET_ITEM(given, 0) : NULL;
    PyObject *right = count > 0 ? PyTuple_GET_ITEM(given, count - 1) : NULL;
    self->in_use = true;
    self->host = host;
    PyObject *result = answer(self, &(Request){action, text}, left, right);
    self->host = NULL;
    self->in_use = false;
    settle(self);
    return result;
}

static PyObject *interrupt(Interpreter *self, PyObject *unused)
{
    (void)unused;
    if (self->apl)
        apl_interrupt(self->apl);
    Py_RETURN_NONE;
}

static PyObject *close_interpreter(Interpreter *self, PyObject *unused)
{
    (void)unused;
    if (self->apl && !is_available(self))
        return NULL;
    apl_close(self->apl);
    self->apl = NULL;
    settle(self);
    Py_RETURN_NONE;
}

/* Interpreter(memory, safe, dyalog, draws, widens), where 0 bytes of memory leaves the limit as it
 * is. */
static PyObject *new_interpreter(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    Py_ssize_t memory;
    int safe;
    int dyalog;
    int draws;
    int widens;

    (void)keywords;
    if (!PyArg_ParseTuple(arguments, "npppp", &memory, &safe, &dyalog, &draws, &widens))
        return NULL;
    Interpreter *self = (Interpreter *)type->tp_alloc(type, 0);
    if (!self)
        return NULL;
    self->widens = widens;
    self->apl = apl_open();
    if (!self->apl) {
        Py_DECREF(self);
        return PyErr_NoMemory();
    }
    if (memory > 0)
        apl_limit_memory(self->apl, (size_t)memory);
    if (safe)
        apl_make_safe(self->apl);
    apl_use_dyalog(self->apl, dyalog);
    apl_on_output(self->apl, write_output, self);
    apl_on_picture(self->apl, draws ? write_picture : NULL, self);
    apl_on_input(self->apl, read_input, self);
    return (PyObject *)self;
}

static void free_interpreter(Interpreter *self)
{
    apl_close(self->apl);
    settle(self);
    Py_XDECREF(self->line);
    Py_TYPE(self)->tp_free(self);
}

static PyMethodDef interpreter_methods[] = {
    {"perform", (PyCFunction)perform, METH_VARARGS},
    {"interrupt", (PyCFunction)interrupt, METH_NOARGS},
    {"close", (PyCFunction)close_interpreter, METH_NOARGS},
    {NULL},
};

static PyTypeObject interpreter_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "ravel_apl._binding.Interpreter",
    .tp_basicsize = sizeof(Interpreter),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_new = new_interpreter,
    .tp_dealloc = (destructor)free_interpreter,
    .tp_methods = interpreter_methods,
};

static bool add_constants(PyObject *module)
{
    static const struct {
        const char *name;
        int value;
    } constants[] = {
        {"RUN", RUN}, {"EVAL", EVAL}, {"CALL", CALL},
        {"GET", GET}, {"SET", SET},   {"COMPLETE", COMPLETE},
    };

    for (size_t i = 0; i < Py_ARRAY_LENGTH(constants); i++)
        if (PyModule_AddIntConstant(module, constants[i].name, constants[i].value) < 0)
            return false;
    return PyModule_AddStringConstant(module, "VERSION", apl_version()) == 0;
}

static bool import_numpy(void)
{
    static const char *const names[] = {
        [APL_BIT] = "?",     [APL_INT8] = "i1",    [APL_INT16] = "i2",    [APL_INT32] = "i4",
        [APL_INT64] = "i8",  [APL_FLOAT64] = "f8", [APL_COMPLEX] = "c16", [APL_CHAR8] = "U1",
        [APL_CHAR16] = "U1", [APL_CHAR32] = "U1"};
    HELD PyObject *module = PyImport_ImportModule("numpy");

    if (!module)
        return false;
    for (size_t type = 0; type < Py_ARRAY_LENGTH(names); type++) {
        numpy.dtypes[type] = PyObject_CallMethod(module, "dtype", "s", names[type]);
        if (!numpy.dtypes[type])
            return false;
    }
    numpy.ndarray = PyObject_GetAttrString(module, "ndarray");
    return numpy.ndarray != NULL;
}

__attribute__((visibility("default"))) PyMODINIT_FUNC PyInit__binding(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "ravel_apl._binding", NULL, -1};

    if (!import_numpy() || !find_main_thread())
        return NULL;
    if (PyType_Ready(&interpreter_type) < 0 || PyType_Ready(&ravel_type) < 0)
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (!module || !add_constants(module) ||
        PyObject_SetAttrString(module, "Interpreter", (PyObject *)&interpreter_type) < 0) {
        Py_XDECREF(module);
        return NULL;
    }
    return module;
}
