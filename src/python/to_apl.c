/* to_apl.c: Python objects as APL values. The built-in types are read here, as are NumPy arrays
 * that can be lent as they are. Anything else is first described by the host, with NumPy's help, as
 * a type, a shape and its items. */
#include "python/binding.h"

enum { MOST_AXES = 64 }; /* NumPy's limit; libapl refuses more than its own. */

typedef struct {
    int rank;
    size_t axis[MOST_AXES];
} Shape;

static AplValue *checked(Interpreter *self, AplValue *value)
{
    if (!value)
        raise_apl_error(self);
    return value;
}

/* One past 64 bits becomes a float, as it does in APL. */
static AplValue *from_integer(Interpreter *self, PyObject *object)
{
    int overflow = 0;
    long long integer = PyLong_AsLongLongAndOverflow(object, &overflow);

    if (!overflow)
        return checked(self, apl_integer(self->apl, integer));
    double real = PyLong_AsDouble(object);
    return PyErr_Occurred() ? NULL : checked(self, apl_real(self->apl, real));
}

static AplValue *from_complex(Interpreter *self, PyObject *object)
{
    double parts[] = {PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object)};
    return checked(self, apl_array(self->apl, APL_COMPLEX, 0, NULL, parts));
}

/* Python, too, stores a string in the narrowest of three widths. */
static AplValue *from_string(Interpreter *self, PyObject *object)
{
    static const AplType types[] = {[1] = APL_CHAR8, [2] = APL_CHAR16, [4] = APL_CHAR32};
    size_t length = (size_t)PyUnicode_GetLength(object);
    AplType type = types[PyUnicode_KIND(object)];

    return checked(self, apl_array(self->apl, type, 1, &length, PyUnicode_DATA(object)));
}

static AplValue *from_bytes(Interpreter *self, PyObject *object)
{
    size_t length = (size_t)PyBytes_Size(object);
    return checked(self, apl_array(self->apl, APL_CHAR8, 1, &length, PyBytes_AsString(object)));
}

/* None is ⊂'null', as in ⎕JSON. */
static AplValue *from_none(Interpreter *self)
{
    AplValue *word = apl_text(self->apl, "null");
    AplValue *enclosed = apl_nest(self->apl, 0, NULL, &word);

    apl_release(word);
    return checked(self, enclosed);
}

/* The items of a sequence, each converted. */
typedef struct {
    AplValue **items;
    size_t count;
} Values;

static void release_values(Values *values)
{
    for (size_t i = 0; i < values->count; i++)
        apl_release(values->items[i]);
    PyMem_Free(values->items);
}

#define VALUES __attribute__((cleanup(release_values))) Values

static bool convert_items(Interpreter *self, PyObject *sequence, Values *values)
{
    /* A copy, because converting an item can run code that changes a list. */
    HELD PyObject *tuple = sequence ? PySequence_Tuple(sequence) : NULL;

    if (!tuple)
        return false;
    size_t count = (size_t)PyTuple_GET_SIZE(tuple);
    values->items = PyMem_Calloc(count + 1, sizeof *values->items);
    if (!values->items) {
        PyErr_NoMemory();
        return false;
    }
    for (; values->count < count; values->count++) {
        values->items[values->count] = to_apl(self, PyTuple_GET_ITEM(tuple, values->count));
        if (!values->items[values->count])
            return false;
    }
    return true;
}

/* A vector if there is no shape. */
static AplValue *from_sequence(Interpreter *self, PyObject *sequence, const Shape *shape)
{
    VALUES values = {NULL, 0};

    if (!convert_items(self, sequence, &values))
        return NULL;
    if (!shape)
        return checked(self, apl_nest(self->apl, 1, &values.count, values.items));
    return checked(self, apl_nest(self->apl, shape->rank, shape->axis, values.items));
}

static bool are_all_strings(PyObject *keys)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(keys); i++)
        if (!PyUnicode_Check(PyList_GET_ITEM(keys, i))) {
            PyErr_Format(PyExc_TypeError, "the keys of a dict must be strings for APL, not %R",
                         PyList_GET_ITEM(keys, i));
            return false;
        }
    return true;
}

static AplValue *from_dict(Interpreter *self, PyObject *dict)
{
    HELD PyObject *key_list = PyDict_Keys(dict);
    HELD PyObject *member_list = PyDict_Values(dict);
    VALUES keys = {NULL, 0};
    VALUES members = {NULL, 0};

    if (!key_list || !are_all_strings(key_list) || !convert_items(self, key_list, &keys) ||
        !convert_items(self, member_list, &members))
        return NULL;
    return checked(self, apl_namespace(self->apl, keys.count, keys.items, members.items));
}

static void give_back(void *context)
{
    Loan *loan = context;

    loan->next = loan->borrower->returned_loans;
    loan->borrower->returned_loans = loan;
}

/* Takes the buffer. */
static AplValue *lend(Interpreter *self, Py_buffer *buffer, AplType type, const Shape *shape)
{
    Loan *loan = PyMem_Malloc(sizeof *loan);

    if (!loan) {
        PyBuffer_Release(buffer);
        PyErr_NoMemory();
        return NULL;
    }
    *loan = (Loan){*buffer, self};
    return checked(
        self, apl_lend(self->apl, type, shape->rank, shape->axis, buffer->buf, give_back, loan));
}

static AplValue *from_description(Interpreter *self, PyObject *object)
{
    HELD PyObject *description = PyObject_CallMethod(self->host, "_describe", "(O)", object);
    PyObject *lengths;
    PyObject *items;
    Py_buffer buffer;
    int type;

    if (!description ||
        !PyArg_ParseTuple(description, "iO!O", &type, &PyTuple_Type, &lengths, &items))
        return NULL;
    Shape shape = {(int)Py_MIN(PyTuple_GET_SIZE(lengths), MOST_AXES)};
    for (int i = 0; i < shape.rank; i++)
        shape.axis[i] = PyLong_AsSize_t(PyTuple_GET_ITEM(lengths, i));
    if (type == APL_NAMESPACE)
        return from_dict(self, items);
    if (type == APL_NESTED)
        return from_sequence(self, items, &shape);
    if (PyObject_GetBuffer(items, &buffer, PyBUF_SIMPLE) < 0)
        return NULL;
    return lend(self, &buffer, type, &shape);
}

/* The type of a buffer's items, by their code in Python's struct module; or else APL_NOTHING. */
static AplType type_of_items(const Py_buffer *buffer)
{
    static const struct {
        const char *format;
        Py_ssize_t bytes;
        AplType type;
    } types[] = {
        {"d", 8, APL_FLOAT64}, {"l", 8, APL_INT64}, {"q", 8, APL_INT64}, {"i", 4, APL_INT32},
        {"h", 2, APL_INT16},   {"b", 1, APL_INT8},  {"?", 1, APL_INT8},  {"Zd", 16, APL_COMPLEX},
    };

    for (size_t i = 0; i < Py_ARRAY_LENGTH(types); i++)
        if (buffer->itemsize == types[i].bytes && strcmp(buffer->format, types[i].format) == 0)
            return types[i].type;
    return APL_NOTHING;
}

static AplValue *from_ndarray(Interpreter *self, PyObject *array)
{
    Py_buffer buffer;

    if (PyObject_GetBuffer(array, &buffer, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0) {
        PyErr_Clear();
        return from_description(self, array);
    }
    AplType type = type_of_items(&buffer);
    if (type == APL_NOTHING) {
        PyBuffer_Release(&buffer);
        return from_description(self, array);
    }
    Shape shape = {Py_MIN(buffer.ndim, MOST_AXES)};
    for (int i = 0; i < shape.rank; i++)
        shape.axis[i] = (size_t)buffer.shape[i];
    return lend(self, &buffer, type, &shape);
}

static AplValue *from_container(Interpreter *self, PyObject *object)
{
    if ((PyObject *)Py_TYPE(object) == numpy.ndarray)
        return from_ndarray(self, object);
    if (PyList_Check(object) || PyTuple_Check(object))
        return from_sequence(self, object, NULL);
    if (PyDict_CheckExact(object))
        return from_dict(self, object);
    return from_description(self, object);
}

AplValue *to_apl(Interpreter *self, PyObject *object)
{
    if (PyFloat_Check(object))
        return checked(self, apl_real(self->apl, PyFloat_AS_DOUBLE(object)));
    if (PyLong_Check(object))
        return from_integer(self, object);
    if (PyUnicode_Check(object))
        return from_string(self, object);
    if (PyComplex_Check(object))
        return from_complex(self, object);
    if (PyBytes_Check(object))
        return from_bytes(self, object);
    if (object == Py_None)
        return from_none(self);
    if (Py_EnterRecursiveCall(" while converting to APL"))
        return NULL;
    AplValue *value = from_container(self, object);
    Py_LeaveRecursiveCall();
    return value;
}
