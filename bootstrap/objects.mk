# For seed.sh: compile those of $(OBJECTS) that are missing, and link them all to $(PROGRAM).
# A file gets its name only when it is whole. The user's CFLAGS come after $(LEVEL), and so win.

.PHONY: link
.SUFFIXES:
.SUFFIXES: .c .o

link: $(OBJECTS)
	$(CC) $(LEVEL) $(CFLAGS) $(LDFLAGS) -pthread -o $(PROGRAM).part $(OBJECTS) -lm $(LDLIBS)
	mv -f $(PROGRAM).part $(PROGRAM)

.c.o:
	$(CC) $(CPPFLAGS) $(LEVEL) $(CFLAGS) -pthread -c -o $@.part $<
	mv -f $@.part $@
