#include <stdio.h>
#include <stdlib.h>

typedef struct {
    enum { PUSH, OVER, SWAP, ADD, MULTIPLY, REMAINDER, JUMP, HALT } name;
    long value;
} Instruction;

static long run(const Instruction *code) {
    long stack[64], *top = stack, spare;
    for (long place = 0;;) {
        Instruction next = code[place++];
        switch (next.name) {
        case PUSH: *++top = next.value; break;
        case OVER: top++, top[0] = top[-2]; break;
        case SWAP: spare = top[0], top[0] = top[-1], top[-1] = spare; break;
        case ADD: top--, top[0] += top[1]; break;
        case MULTIPLY: top--, top[0] *= top[1]; break;
        case REMAINDER: top--, top[0] %= top[1]; break;
        case JUMP: place = *top-- > 0 ? next.value : place; break;
        case HALT: return *top;
        }
    }
}

int main(int count, char **words) {
    Instruction code[] = {
        {PUSH, atol(words[1])}, {PUSH, 1}, {PUSH, 31}, {MULTIPLY}, {OVER}, {ADD}, {PUSH, 1000003},
        {REMAINDER}, {SWAP}, {PUSH, -1}, {ADD}, {SWAP}, {OVER}, {JUMP, 2}, {HALT},
    };
    printf("%ld\n", run(code));
}
