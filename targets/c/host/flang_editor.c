/* Read one line from a terminal, with a cursor and a history.
 *
 * The terminal is in raw mode, so Ctrl-C arrives as a key, and the line is redrawn after each. */
#include "flang_orders.h"

#define CONTROL(letter) ((letter) - '@')
#define END_OF_INPUT (-1)
#define DELETE (-2)
#define IGNORED (-3)

/* `history` ends with the line being edited as it was left, and `cursor` counts characters. */
typedef struct editor {
    fl_context *cx;
    fl_list history;
    uint32_t at, cursor;
} editor;

static int read_byte(void) {
    unsigned char byte;
    return read(STDIN_FILENO, &byte, 1) == 1 ? byte : END_OF_INPUT;
}

/* An escape sequence, as the control key that does the same. */
static int read_sequence(void) {
    int byte = read_byte(), number = 0;
    if (byte != '[' && byte != 'O') return IGNORED;
    while ((byte = read_byte()) >= 0 && byte < '@') number = number ? IGNORED : byte;
    switch (number ? (byte == '~' ? number : 0) : byte) {
    case 'A': return CONTROL('P');
    case 'B': return CONTROL('N');
    case 'C': return CONTROL('F');
    case 'D': return CONTROL('B');
    case 'H': case '1': return CONTROL('A');
    case 'F': case '4': return CONTROL('E');
    case '3': return DELETE;
    default: return IGNORED;
    }
}

static int read_key(void) {
    int byte = read_byte();
    if (byte < 0x80) return byte == CONTROL('[') ? read_sequence() : byte;
    char bytes[4] = {(char)byte};
    uint32_t size = byte < 0xC0 ? 1 : fl_character_size(bytes);
    for (uint32_t i = 1; i < size; i++) bytes[i] = (char)read_byte();
    return fl_valid_utf8(bytes, size) == size ? (int)fl_character_code(bytes) : IGNORED;
}

static fl_text line_of(const editor *e) { return FL_ITEMS(fl_text, e->history)[e->at]; }

FL_DEFINE_REPLACE(replace_text, fl_text, fl_text_drop)

/* Replace the characters from `start` up to `end`, counted from 0. */
static void splice(editor *e, uint32_t start, uint32_t end, fl_text inserted) {
    fl_text line = line_of(e);
    fl_text parts[3] = {fl_text_substring(e->cx, line, 1, start), inserted,
                        fl_text_substring(e->cx, line, end + 1.0, line.length)};
    line = fl_text_join_parts(e->cx, 3, parts);
    e->history = replace_text(e->cx, &fl_text_items, e->history, e->at, line);
    e->cursor = start + inserted.length;
    fl_text_drop(e->cx, inserted);
}

static void press(editor *e, int key) {
    uint32_t cursor = e->cursor, length = line_of(e).length;
    uint32_t before = cursor - (cursor > 0), after = cursor + (cursor < length);
    switch (key) {
    case 0x7F: case CONTROL('H'): splice(e, before, cursor, FL_TEXT("")); break;
    case DELETE: case CONTROL('D'): splice(e, cursor, after, FL_TEXT("")); break;
    case CONTROL('K'): splice(e, cursor, length, FL_TEXT("")); break;
    case CONTROL('U'): splice(e, 0, cursor, FL_TEXT("")); break;
    case CONTROL('B'): e->cursor = before; break;
    case CONTROL('F'): e->cursor = after; break;
    case CONTROL('A'): e->cursor = 0; break;
    case CONTROL('E'): e->cursor = length; break;
    case CONTROL('P'): case CONTROL('N'):
        if (key == CONTROL('P') ? e->at == 0 : e->at + 1 == e->history.length) break;
        e->at = key == CONTROL('P') ? e->at - 1 : e->at + 1;
        e->cursor = line_of(e).length;
        break;
    default:
        if (key >= ' ') splice(e, cursor, cursor, fl_text_from_code(e->cx, key));
    }
}

static void redraw(const editor *e, fl_text prompt) {
    fl_text parts[6] = {FL_TEXT("\r"), prompt, line_of(e), FL_TEXT("\033[K\r"), prompt,
                        fl_text_substring(e->cx, line_of(e), 1, e->cursor)};
    fl_text shown = fl_text_join_parts(e->cx, 6, parts);
    fl_write_all(STDOUT_FILENO, shown.bytes, shown.size);
    fl_text_drop(e->cx, shown);
}

/* Gives the key that ended the line. */
static int edit(editor *e, fl_text prompt) {
    for (;;) {
        redraw(e, prompt);
        int key = read_key();
        if (key == '\r' || key == '\n') return '\n';
        if (key == END_OF_INPUT || key == CONTROL('C') ||
            (key == CONTROL('D') && !line_of(e).size)) {
            return key;
        }
        press(e, key);
    }
}

void fl_read_edited_line(fl_host *host) {
    struct termios usual;
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &usual)) {
        fl_read_line(host);
        return;
    }
    struct termios raw = usual;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG | IEXTEN);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    fl_list history = fl_list_dup(*(const fl_list *)fl_field(host, 1));
    editor e = {host->cx, FL_APPEND(host->cx, fl_text, &fl_text_items, history, FL_TEXT("")),
                history.length, 0};
    tcsetattr(STDIN_FILENO, TCSADRAIN, &raw);
    int key = edit(&e, fl_text_field(host, 0));
    tcsetattr(STDIN_FILENO, TCSADRAIN, &usual);
    fl_text line = fl_keep(
        host, fl_text_concat(e.cx, fl_text_dup(line_of(&e)), fl_string(key == '\n' ? "\n" : "")));
    fl_list_drop(e.cx, e.history);
    fl_write_stream(host, STDOUT_FILENO, FL_TEXT("\n"));
    if (key == CONTROL('C')) fl_refuse(host, "io-interrupted", 0, NULL);
    fl_respond(host, "Read", &line, NULL, NULL);
}
