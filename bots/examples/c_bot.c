/* Makes the first raise offered while that stays within a third of the dice, and otherwise challenges.
 *
 *     cc -O2 -o c_bot c_bot.c      then enter the executable
 *
 * It finds its way by searching the line, to stay short. A serious bot should use a JSON parser. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void play(const char *turn) {
    char *at = strstr(turn, "\"counts\":[") + strlen("\"counts\":");
    int total = 0, quantity, face;
    while (*at != ']') total += (int)strtol(at + 1, &at, 10);

    int opening = strstr(turn, "\"bids\":[]") != NULL;
    int can_raise = sscanf(strstr(turn, "\"raises\":"), "\"raises\":[{\"quantity\":%d,\"face\":%d", &quantity, &face) == 2;
    if (can_raise && (opening || quantity * 3 <= total))
        printf("{\"action\":\"bid\",\"quantity\":%d,\"face\":%d}\n", quantity, face);
    else
        puts("{\"action\":\"challenge\"}");
}

int main(void) {
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, stdin) > 0) {
        if (strstr(line, "\"type\":\"hello\"")) puts("{\"ready\":true}");
        else if (strstr(line, "\"type\":\"turn\"")) play(line);
        fflush(stdout); /* Without this, the answer waits in a buffer and the bot times out. */
    }
    return 0;
}
