/* error.h: the classes of APL error. */
#pragma once

/* Each row is a name, the report's first line, and the two numbers of ⎕ET. */
#define ERROR_CLASSES(X)                                                            \
    X(NO_ERROR, "", 0, 0)                                                           \
    X(USER_ERROR, "", 0, 1)                                                         \
    X(INTERRUPT, "INTERRUPT", 1, 1)                                                 \
    X(SYSTEM_ERROR, "SYSTEM ERROR", 1, 2)                                           \
    X(WS_FULL, "WS FULL", 1, 3)                                                     \
    X(RANK_LIMIT, "SYSTEM LIMIT (rank)", 1, 8)                                      \
    X(DEPTH_LIMIT, "SYSTEM LIMIT (depth)", 1, 11)                                   \
    X(SYNTAX_ERROR, "SYNTAX ERROR", 2, 2)                                           \
    X(TARGET_ERROR, "SYNTAX ERROR", 2, 4)                                           \
    X(VALUE_ERROR, "VALUE ERROR", 3, 1)                                             \
    X(QUAD_PP_ERROR, "⎕PP ERROR", 4, 1)                                             \
    X(QUAD_IO_ERROR, "⎕IO ERROR", 4, 2)                                             \
    X(QUAD_CT_ERROR, "⎕CT ERROR", 4, 3)                                             \
    X(QUAD_FC_ERROR, "⎕FC ERROR", 4, 4)                                             \
    X(QUAD_RL_ERROR, "⎕RL ERROR", 4, 5)                                             \
    X(QUAD_PR_ERROR, "⎕PR ERROR", 4, 7)                                             \
    X(VALENCE_ERROR, "VALENCE ERROR", 5, 1)                                         \
    X(RANK_ERROR, "RANK ERROR", 5, 2)                                               \
    X(LENGTH_ERROR, "LENGTH ERROR", 5, 3)                                           \
    X(DOMAIN_ERROR, "DOMAIN ERROR", 5, 4)                                           \
    X(INDEX_ERROR, "INDEX ERROR", 5, 5)                                             \
    X(AXIS_ERROR, "AXIS ERROR", 5, 6)                                               \
    X(DEFN_ERROR, "DEFN ERROR", 6, 1)                                               \
    /* From here on, faults of a line that cannot be read. */                       \
    X(NO_STRING_END, "No string end found", 2, 2)                                   \
    X(BAD_NUMBER, "Bad number", 2, 2)                                               \
    X(NON_APL_CHARACTER, "Non-APL character", 2, 2)                                 \
    X(UNBALANCED_RIGHT_PAREN, "Unbalanced right parenthesis", 2, 2)                 \
    X(UNBALANCED_LEFT_BRACKET, "Unbalanced left square bracket", 2, 2)              \
    X(UNBALANCED_RIGHT_BRACKET, "Unbalanced right square bracket", 2, 2)            \
    X(UNBALANCED_LEFT_CURLY, "Unbalanced left curly bracket", 2, 2)                 \
    X(UNBALANCED_RIGHT_CURLY, "Unbalanced right curly bracket", 2, 2)               \
    /* Not a fault: the caller's caller wants control back, as for → and )OFF. */ \
    X(UNWINDING, "", 0, 0)

#define ERROR_ENUMERATOR(name, text, major, minor) name,
typedef enum { ERROR_CLASSES(ERROR_ENUMERATOR) } Error;

typedef struct {
    const char *text;
    int major, minor;
} ErrorClass;

const ErrorClass *error_class(Error error);
