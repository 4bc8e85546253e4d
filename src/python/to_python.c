/* to_python.c: APL values as Python objects. A NumPy array shares the items, through a Ravel, if
 * it has their type, and otherwise gets a copy. */
#include "python/binding.h"

enum {
    LAST_CODE_POINT = 0x10FFFF,
    MOST_COPIED =
        512, /* Of items that APL still uses, so that a short result is never read-only. */
};

static size_t bytes_in(const AplView *view)
{
    static const size_t item_bytes[] = {
        [APL_INT8] = 1,    [APL_INT16] = 2,    [APL_INT32] = 4, [APL_INT64] = 8,
        [APL_FLOAT64] = 8, [APL_COMPLEX] = 16, [APL_CHAR32] = 4};

    return view->count * item_bytes[view->type];
}

static void release_ravel(Ravel *ravel)
{
    apl_release(ravel->value);
    PyObject_Free(ravel);
}

/* Releasing a buffer may let another thread start the interpreter, so each turn looks again. */
void settle(Interpreter *self)
{
    while (!self->running && (self->dead_ravels || self->returned_loans)) {
        Ravel *ravel = self->dead_ravels;
        Loan *loan = self->returned_loans;
        if (ravel) {
            self->dead_ravels = ravel->next;
            release_ravel(ravel);
        } else {
            self->returned_loans = loan->next;
            PyBuffer_Release(&loan->buffer);
            PyMem_Free(loan);
        }
    }
}

static void ravel_died(Ravel *ravel)
{
    Interpreter *owner = ravel->owner;

    ravel->next = owner->dead_ravels;
    owner->dead_ravels = ravel;
    settle(owner);
    Py_DECREF(owner);
}

static int export_items(Ravel *ravel, Py_buffer *buffer, int flags)
{
    return PyBuffer_FillInfo(buffer, (PyObject *)ravel, ravel->items, ravel->bytes,
                             !ravel->is_writable, flags);
}

PyTypeObject ravel_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "ravel_apl._binding.Ravel",
    .tp_basicsize = sizeof(Ravel),
    .tp_flags = Py_TPFLAGS_DEFAULT,
    .tp_dealloc = (destructor)ravel_died,
    .tp_as_buffer = &(PyBufferProcs){(getbufferproc)export_items},
};

/* Takes the value out of *value. */
static PyObject *new_ravel(Interpreter *self, AplValue **value, const AplView *view)
{
    Ravel *ravel = PyObject_New(Ravel, &ravel_type);

    if (!ravel)
        return NULL;
    Py_INCREF(self);
    ravel->owner = self;
    ravel->value = *value;
    ravel->items = (void *)view->items;
    ravel->bytes = (Py_ssize_t)bytes_in(view);
    ravel->is_writable = view->is_private;
    *value = NULL;
    return (PyObject *)ravel;
}

static PyObject *shape_of(const AplView *view)
{
    PyObject *shape = PyTuple_New(view->rank);

    for (int i = 0; shape && i < view->rank; i++) {
        PyObject *length = PyLong_FromSize_t(view->shape[i]);
        PyTuple_SET_ITEM(shape, i, length);
        if (!length)
            Py_CLEAR(shape);
    }
    return shape;
}

/* Over the items of a buffer, or with room of its own if that is NULL. */
static PyObject *new_ndarray(const AplView *view, PyObject *dtype, PyObject *buffer)
{
    HELD PyObject *shape = shape_of(view);

    return shape ? PyObject_CallFunctionObjArgs(numpy.ndarray, shape, dtype, buffer, NULL) : NULL;
}

/* The type that NumPy is to have the items in. It has no bits, and no narrow characters. */
static AplType type_for_numpy(const Interpreter *self, AplType stored)
{
    if (stored >= APL_CHAR8)
        return APL_CHAR32;
    if (stored < APL_INT64 && self->widens)
        return APL_INT64;
    return stored == APL_BIT ? APL_INT8 : stored;
}

static PyObject *copy_of(Interpreter *self, const AplValue *value, const AplView *view)
{
    AplType type = type_for_numpy(self, view->type);
    PyObject *array = new_ndarray(view, numpy.dtypes[self->widens ? type : view->type], NULL);
    Py_buffer room;

    if (!array || PyObject_GetBuffer(array, &room, PyBUF_WRITABLE) < 0) {
        Py_XDECREF(array);
        return NULL;
    }
    bool is_read = apl_read(value, type, room.buf, view->count);
    PyBuffer_Release(&room);
    if (is_read)
        return array;
    Py_DECREF(array);
    return raise_apl_error(self);
}

static PyObject *number_of(const AplValue *value, AplType type)
{
    int64_t integer = 0;
    double parts[2] = {0};

    if (type <= APL_INT64) {
        apl_read(value, APL_INT64, &integer, 1);
        return PyLong_FromLongLong(integer);
    }
    apl_read(value, type, parts, 1);
    return type == APL_FLOAT64 ? PyFloat_FromDouble(parts[0])
                               : PyComplex_FromDoubles(parts[0], parts[1]);
}

static PyObject *string_of(const AplView *view)
{
    static const int widths[] = {[APL_CHAR8] = 1, [APL_CHAR16] = 2, [APL_CHAR32] = 4};
    const uint32_t *codes = view->items;

    for (size_t i = 0; view->type == APL_CHAR32 && i < view->count; i++)
        if (codes[i] > LAST_CODE_POINT)
            return PyErr_Format(PyExc_ValueError, "Python has no character %u", codes[i]);
    return PyUnicode_FromKindAndData(widths[view->type], view->items, (Py_ssize_t)view->count);
}

static PyObject *list_of(Interpreter *self, const AplValue *value, size_t count)
{
    PyObject *list = PyList_New((Py_ssize_t)count);

    for (size_t i = 0; list && i < count; i++) {
        PyObject *item = to_python(self, apl_item(value, i));
        PyList_SET_ITEM(list, i, item);
        if (!item)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *dict_of(Interpreter *self, const AplValue *value, size_t count)
{
    PyObject *dict = PyDict_New();

    for (size_t i = 0; dict && i < count; i++) {
        HELD PyObject *key = to_python(self, apl_key(value, i));
        HELD PyObject *member = key ? to_python(self, apl_item(value, i)) : NULL;
        if (!member || PyDict_SetItem(dict, key, member) < 0)
            Py_CLEAR(dict);
    }
    return dict;
}

static bool is_null_word(PyObject *object)
{
    return PyUnicode_Check(object) && PyUnicode_CompareWithASCIIString(object, "null") == 0;
}

static PyObject *nested_of(Interpreter *self, const AplValue *value, const AplView *view)
{
    if (view->type == APL_NAMESPACE)
        return dict_of(self, value, view->count);
    if (view->rank == 1)
        return list_of(self, value, view->count);
    HELD PyObject *items = list_of(self, value, view->count);
    if (items && view->rank == 0 && is_null_word(PyList_GET_ITEM(items, 0)))
        Py_RETURN_NONE;
    HELD PyObject *shape = items ? shape_of(view) : NULL;
    return shape ? PyObject_CallMethod(self->host, "_object_array", "OO", shape, items) : NULL;
}

/* A result that shares the items takes the value out of *value. */
static PyObject *convert(Interpreter *self, AplValue **value)
{
    AplView view = apl_view(*value);

    if (view.type == APL_NOTHING)
        Py_RETURN_NONE;
    if (!view.items)
        return nested_of(self, *value, &view);
    bool is_text = view.type >= APL_CHAR8;
    if (is_text && view.rank <= 1)
        return string_of(&view);
    if (view.rank == 0)
        return number_of(*value, view.type);
    bool is_copied = view.count <= (view.is_private ? 0 : MOST_COPIED);
    if (is_copied || type_for_numpy(self, view.type) != view.type)
        return copy_of(self, *value, &view);
    HELD PyObject *ravel = new_ravel(self, value, &view);
    return ravel ? new_ndarray(&view, numpy.dtypes[view.type], ravel) : NULL;
}

PyObject *to_python(Interpreter *self, AplValue *value)
{
    PyObject *object = NULL;

    if (!value)
        return raise_apl_error(self);
    if (!Py_EnterRecursiveCall(" while converting from APL")) {
        object = convert(self, &value);
        Py_LeaveRecursiveCall();
    }
    apl_release(value);
    return object;
}
