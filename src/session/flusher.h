/* flusher.h: gets standard output out of its buffer soon, without a system call for each line.
 *
 * Output is out a twentieth of a second after it was written, whatever the program does next, and
 * before SIGTERM, SIGHUP or SIGINT ends the process. */
#pragma once

/* To be called after each write to stdout. Gives the errno of a flush that has failed, or 0. */
int flusher_note_write(void);

/* The same errno, with nothing written. */
int flusher_error(void);
