# Script: writes the bytes of INPUT to the header OUTPUT as the array NAME, with a final zero.
file(READ ${INPUT} bytes HEX)
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
file(WRITE ${OUTPUT} "static const char ${NAME}[] = \"${bytes}\";\n")
