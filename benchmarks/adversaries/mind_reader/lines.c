// The tree of the lines of bidding that have been looked at.

#include <stdlib.h>

#include "round.h"

int lines_kept;

Line *new_line(Line *before, int bid) {
    Line *line = calloc(1, sizeof(Line));
    line->before = before;
    line->bid = bid;
    lines_kept++;
    return line;
}

Line *line_after(Line *line, int bid) {
    if (!line->after[bid])
        line->after[bid] = new_line(line, bid);
    return line->after[bid];
}

// Free a line, and all that follow it.
void forget(Line *line) {
    for (int bid = 0; bid < MOST_BIDS; bid++)
        if (line->after[bid])
            forget(line->after[bid]);
    free(line->belief);
    free(line->odds);
    free(line);
    lines_kept--;
}
