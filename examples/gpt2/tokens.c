#include "examples/gpt2/tokens.h"

#include "examples/gpt2/files.h"

#include <locale.h>
#include <regex.h>
#include <search.h>
#include <string.h>

enum { BYTES = 256, VISIBLE_BYTES = 188, END_OF_TEXT = VOCABULARY - 1, LONGEST = 300 };

typedef struct {
    int32_t left, right; /* of a byte, the right is the byte */
} merge;

static merge merges[VOCABULARY];
static int32_t token_of_byte[BYTES];

/* The table knows a token by how merges.txt spells it. */
static void enter(const char *spelling, int32_t token, merge parts)
{
    merges[token] = parts;
    char *key = strdup(spelling);
    require(key && hsearch((ENTRY){key, &merges[token]}, ENTER), "out of memory");
}

static int32_t find(char *spelling)
{
    const ENTRY *entry = hsearch((ENTRY){spelling, NULL}, FIND);
    require(entry, "merges.txt is not GPT-2's");
    return (int32_t)((const merge *)entry->data - merges);
}

/* Bytes that Latin-1 shows come first. The others are spelt as the characters from U+0100 on. */
void load_vocabulary(const char *folder)
{
    char left[LONGEST], right[LONGEST], both[2 * LONGEST];
    require(setlocale(LC_CTYPE, "C.UTF-8") && hcreate((size_t)2 * VOCABULARY),
            "cannot work in UTF-8");
    for (int byte = 0, visible = 0, hidden = 0; byte < BYTES; byte++) {
        const bool shows = (' ' < byte && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
        snprintf(both, sizeof both, "%lc", (unsigned)(shows ? byte : BYTES + hidden));
        token_of_byte[byte] = shows ? visible++ : VISIBLE_BYTES + hidden++;
        enter(both, token_of_byte[byte], (merge){-1, byte});
    }
    FILE *file = open_in(folder, "merges.txt");
    require(fgets(both, sizeof both, file), "merges.txt is empty");
    for (int32_t token = BYTES; token < END_OF_TEXT; token++) {
        require(fscanf(file, "%299s %299s", left, right) == 2, "merges.txt is cut short");
        snprintf(both, sizeof both, "%s%s", left, right);
        const int32_t first = find(left);
        enter(both, token, (merge){first, find(right)});
    }
    fclose(file);
}

static int encode_word(const char *word, int count, int32_t *tokens)
{
    for (int i = 0; i < count; i++)
        tokens[i] = token_of_byte[(unsigned char)word[i]];
    for (int32_t token = BYTES; token < END_OF_TEXT; token++) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            const bool joins = i + 1 < count && tokens[i] == merges[token].left &&
                               tokens[i + 1] == merges[token].right;
            tokens[kept++] = joins ? token : tokens[i];
            i += joins;
        }
        count = kept;
    }
    return count;
}

int encode(const char *text, int32_t *tokens, int most)
{
    /* Spaces beyond ASCII count as punctuation, where the model's own tokenizer tells them apart.
     */
    static const char pattern[] =
        "^('s|'t|'re|'ve|'m|'ll|'d| ?[[:alpha:]]+| ?[0-9]+| ?[^ \t\r\n[:alnum:]]+|([ \t\r\n]+))";
    regex_t words;
    regmatch_t parts[3];
    int count = 0;
    require(!regcomp(&words, pattern, REG_EXTENDED), "out of memory");
    while (*text) {
        require(!regexec(&words, text, 3, parts, 0), "the text is not UTF-8");
        /* The last of several spaces goes with the next word. */
        const int length = (int)parts[0].rm_eo - (parts[2].rm_eo > 1 && text[parts[0].rm_eo]);
        require(length <= most - count, "the text is too long");
        count += encode_word(text, length, tokens + count);
        text += length;
    }
    regfree(&words);
    return count;
}

/* NOLINTNEXTLINE(misc-no-recursion): a token is made of earlier ones */
void print_token(int32_t token)
{
    if (token == END_OF_TEXT) {
        fputs("<|endoftext|>", stdout);
    } else if (token < BYTES) {
        putchar(merges[token].right);
        fflush(stdout);
    } else {
        print_token(merges[token].left);
        print_token(merges[token].right);
    }
}
