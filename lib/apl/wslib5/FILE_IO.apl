⍝ FILE_IO: names for the functions of ⎕FIO. Load it with )COPY 5 FILE_IO.
⍝ ⎕FIO '' says what each number does.

⍝ Errors
FIO∆strerror←{⎕FIO[2] ⍵}
FIO∆file_errno←{⎕FIO[5] ⍵}
∇Z←FIO∆errno
  Z←⎕FIO[1] ''
∇

⍝ Whole files
FIO∆read_file←{⎕FIO[26] ⍵}
FIO∆read_lines←{⎕FIO[49] ⍵}
FIO∆write_lines←{⍺ ⎕FIO[56] ⍵}
∇Z←(F FIO∆transform_lines) PATH
  Z←F¨(⎕FIO[49] PATH)
∇

⍝ Handles
FIO∆fopen←{⍺ ⎕FIO[3] ⍵}
FIO∆fopen_ro←{⎕FIO[3] ⍵}
FIO∆fclose←{⎕FIO[4] ⍵}
FIO∆fwrite←{⍺ ⎕FIO[7] ⍵}
FIO∆fwrite_utf8←{⍺ ⎕FIO[23] ⍵}
FIO∆fgetc←{⎕FIO[9] ⍵}
FIO∆feof←{⎕FIO[10] ⍵}
FIO∆ferror←{⎕FIO[11] ⍵}
FIO∆ftell←{⎕FIO[12] ⍵}
FIO∆fseek_set←{⍺ ⎕FIO[13] ⍵}
FIO∆fseek_cur←{⍺ ⎕FIO[14] ⍵}
FIO∆fseek_end←{⍺ ⎕FIO[15] ⍵}
FIO∆fflush←{⎕FIO[16] ⍵}
FIO∆fsync←{⎕FIO[17] ⍵}
FIO∆fstat←{⎕FIO[18] ⍵}
FIO∆write←{⍺ ⎕FIO[42] ⍵}
FIO∆write_utf8←{⍺ ⎕FIO[43] ⍵}
∇Z←A FIO∆fread B
  →(0=⎕NC 'A')/DEFAULT
  Z←A ⎕FIO[6] B
  →0
DEFAULT:Z←⎕FIO[6] B
∇
∇Z←A FIO∆fgets B
  →(0=⎕NC 'A')/DEFAULT
  Z←A ⎕FIO[8] B
  →0
DEFAULT:Z←⎕FIO[8] B
∇
∇Z←A FIO∆read B
  →(0=⎕NC 'A')/DEFAULT
  Z←A ⎕FIO[41] B
  →0
DEFAULT:Z←⎕FIO[41] B
∇

⍝ Formats. Where there is a handle on the left, the format comes first on the right.
FIO∆printf←{⍵ ⎕FIO[22] 1}
FIO∆fprintf_stderr←{⍵ ⎕FIO[22] 2}
FIO∆fprintf←{⍵ ⎕FIO[22] ⍺}
FIO∆sprintf←{⍺ ⎕FIO[58] ⍵}
FIO∆fscanf←{⍺ ⎕FIO[48] ⍵}
FIO∆sscanf←{⍺ ⎕FIO[55] ⍵}

⍝ Names and directories
FIO∆unlink←{⎕FIO[19] ⍵}
FIO∆mkdir←{⍺ ⎕FIO[20] ⍵}
FIO∆mkdir_777←{⎕FIO[20] ⍵}
FIO∆rmdir←{⎕FIO[21] ⍵}
FIO∆rename←{⍺ ⎕FIO[27] ⍵}
FIO∆read_directory←{⎕FIO[28] ⍵}
FIO∆files_in_directory←{⎕FIO[29] ⍵}
FIO∆access←{⍺ ⎕FIO[31] ⍵}
FIO∆chdir←{⎕FIO[54] ⍵}
∇Z←FIO∆getcwd
  Z←⎕FIO 30
∇

⍝ Commands
FIO∆popen←{⍺ ⎕FIO[24] ⍵}
FIO∆popen_ro←{⎕FIO[24] ⍵}
FIO∆pclose←{⎕FIO[25] ⍵}
FIO∆execve←{⎕FIO[57] ⍵}
∇Z←FIO∆pipefrom COMMAND;HANDLE;STATUS
⍝ The bytes that COMMAND writes, as characters; or its status, if that is not 0.
  →(0>Z←HANDLE←⎕FIO[24] COMMAND)/0
  Z←⎕FIO[26] HANDLE
  →(0=STATUS←⎕FIO[25] HANDLE)/0
  Z←STATUS
∇
∇Z←BYTES FIO∆pipeto COMMAND;HANDLE
⍝ Sends BYTES to COMMAND, and gives its status.
  →(0>Z←HANDLE←'w' ⎕FIO[24] COMMAND)/0
  Z←BYTES ⎕FIO[7] HANDLE
  Z←⎕FIO[25] HANDLE
∇

⍝ Time and chance
FIO∆gettimeofday←{⎕FIO[50] ⍵}
FIO∆mktime←{⎕FIO[51] ⍵}
FIO∆localtime←{⎕FIO[52] ⍵}
FIO∆gmtime←{⎕FIO[53] ⍵}
∇Z←FIO∆random
  Z←⎕FIO[60] 8
∇

⍝ Sockets: each gives an error that says they are left out.
FIO∆socket←{⎕FIO[32] ⍵}
FIO∆bind←{⍺ ⎕FIO[33] ⍵}
FIO∆listen←{⍺ ⎕FIO[34] ⍵}
FIO∆accept←{⎕FIO[35] ⍵}
FIO∆connect←{⍺ ⎕FIO[36] ⍵}
FIO∆recv←{⍺ ⎕FIO[37] ⍵}
FIO∆send←{⍺ ⎕FIO[38] ⍵}
FIO∆send_utf8←{⍺ ⎕FIO[39] ⍵}
FIO∆select←{⎕FIO[40] ⍵}
FIO∆getsockname←{⎕FIO[44] ⍵}
FIO∆getpeername←{⎕FIO[45] ⍵}
FIO∆getsockopt←{⍺ ⎕FIO[46] ⍵}
FIO∆setsockopt←{⍺ ⎕FIO[47] ⍵}
