/* embedded.h: text files that the assembler copies into the program. The object that holds one must
 * depend on it in Makefile.am. */
#pragma once

#ifdef __APPLE__
#define READ_ONLY_SECTION "__TEXT,__const"
#else
#define READ_ONLY_SECTION ".rodata"
#endif

/* A file, by its path from the directory of the manual. */
#define EMBEDDED_FILE(path) ".incbin \"" REFERENCE "/" path "\"\n"

/* Defines `name` as one string that holds a series of EMBEDDED_FILEs. The symbol is global because
 * -flto may put its user in another object. */
// clang-format off
#define EMBED_TEXT(name, files)                     \
    __asm__(".pushsection " READ_ONLY_SECTION "\n"  \
            ".globl " #name "\n"                    \
            #name ":\n"                             \
            files                                   \
            ".byte 0\n"                             \
            ".popsection");                         \
    extern const char name[] __asm__(#name) __attribute__((visibility("hidden")))
// clang-format on
