// Tells keywords from names by what follows them, and arrows from comparisons. It keeps no state.
#include <string.h>

#include "tree_sitter/parser.h"

// What must follow a word, on its line, for it to be a keyword.
enum { NAME = 1, STRING = 2, OPERAND = 4, BRACE = 8, AS = 16, NAME_AND_IN = 32, LITERAL_BRACE = 64 };

// In the order of `externals` in grammar.js.
static const struct {
  const char *text;
  int before;
} WORDS[] = {
    {"package", NAME},       {"import", NAME | STRING}, {"export", NAME},
    {"type", NAME},          {"record", NAME},          {"stream", NAME},
    {"agent", NAME},         {"supervisor", NAME},      {"test", STRING},
    {"extern", NAME},        {"expect", OPERAND | BRACE}, {"update", NAME},
    {"emit", NAME},          {"on", NAME},              {"fact", NAME},
    {"rule", NAME},          {"scope", BRACE},          {"try", OPERAND | BRACE},
    {"elif", OPERAND},       {"from", NAME_AND_IN},     {"set", LITERAL_BRACE},
    {"omap", LITERAL_BRACE}, {"spawn", NAME},           {"async", OPERAND},
    {"await", OPERAND},      {"load", OPERAND | AS},    {"save", OPERAND},
    {"fetch", OPERAND},      {"generate", NAME},        {"query", NAME},
    {"distinct", OPERAND | BRACE}, {"union", OPERAND},  {"except", OPERAND},
    {"intersect", OPERAND},  {"to", OPERAND},           {"with", OPERAND | BRACE},
    {"into", NAME},
};
enum { WORD_COUNT = sizeof WORDS / sizeof *WORDS, SEND = WORD_COUNT, RECEIVE, ARM_MINUS, IN_ERROR };
// `with` can come wherever an operand has just ended.
enum { AFTER_OPERAND = WORD_COUNT - 2 };

// A name that one of these follows is an operand, and no keyword.
static const char INFIX[] =
    " as in then else to with into on where having select join group sort order skip take union"
    " except intersect when ";

enum { LONGEST = 12 };

static bool is_digit(int32_t c) { return c >= '0' && c <= '9'; }

static bool is_letter(int32_t c) {
  return c == '_' || c > 127 || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

static bool is_one_of(int32_t c, const char *all) { return c > 0 && c < 128 && strchr(all, c); }

static bool pass(TSLexer *lexer, const char *all) {
  bool any = is_one_of(lexer->lookahead, all);
  while (is_one_of(lexer->lookahead, all)) lexer->advance(lexer, false);
  return any;
}

// A word that is longer than any keyword, or is not ASCII, comes out as none of them.
static void read_word(TSLexer *lexer, char word[LONGEST + 1]) {
  size_t length = 0;
  while (is_letter(lexer->lookahead) || is_digit(lexer->lookahead)) {
    if (length < LONGEST) word[length++] = lexer->lookahead > 127 ? '?' : (char)lexer->lookahead;
    lexer->advance(lexer, false);
  }
  word[length] = 0;
}

static bool is_infix(const char *word) {
  char spaced[LONGEST + 3] = " ";
  return strstr(INFIX, strcat(strcat(spaced, word), " ")) != NULL;
}

static int what_follows(TSLexer *lexer) {
  bool spaced = pass(lexer, " \t");
  int32_t first = lexer->lookahead;
  if (is_letter(first)) {
    char word[LONGEST + 1], second[LONGEST + 1];
    read_word(lexer, word);
    pass(lexer, " \t\r\n");
    // In `await order.total` the word is a name all the same.
    bool goes_on = is_one_of(lexer->lookahead, ".[");
    read_word(lexer, second);
    int found = strcmp(second, "in") ? 0 : NAME_AND_IN;
    return found | (!strcmp(word, "as") ? AS : is_infix(word) && !goes_on ? 0 : NAME | OPERAND);
  }
  if (first == '"') return STRING | OPERAND;
  if (is_digit(first) || (spaced && is_one_of(first, "(["))) return OPERAND;
  lexer->advance(lexer, false);
  if (first == '{') return BRACE | (spaced && is_one_of(lexer->lookahead, "\r\n") ? 0 : LITERAL_BRACE);
  if (first == '!') return lexer->lookahead == '=' ? 0 : OPERAND;
  if (first == '-') return spaced && lexer->lookahead != ' ' ? OPERAND : 0;
  return first == '<' && lexer->lookahead == '-' ? OPERAND : 0;
}

static bool scan_word(TSLexer *lexer, const bool *valid) {
  char word[LONGEST + 1];
  read_word(lexer, word);
  lexer->mark_end(lexer);
  for (TSSymbol at = 0; at < WORD_COUNT; at++) {
    if (valid[at] && !strcmp(word, WORDS[at].text)) {
      lexer->result_symbol = at;
      return (what_follows(lexer) & WORDS[at].before) != 0;
    }
  }
  return false;
}

// `a<-1`, with no spaces, is a comparison.
static bool scan_arrow(TSLexer *lexer, const bool *valid, bool spaced, bool starts_line) {
  lexer->advance(lexer, false);
  if (lexer->lookahead != '-') return false;
  lexer->advance(lexer, false);
  lexer->result_symbol = valid[AFTER_OPERAND] && !starts_line ? SEND : RECEIVE;
  bool compares = !spaced && valid[SEND] && is_digit(lexer->lookahead);
  return valid[lexer->result_symbol] && !compares;
}

// On a line of its own, `-1 =>` is an arm of a `match`, and takes nothing from the line before.
static bool scan_arm_minus(TSLexer *lexer) {
  lexer->advance(lexer, false);
  lexer->mark_end(lexer);
  lexer->result_symbol = ARM_MINUS;
  if (!pass(lexer, "0123456789.")) return false;
  pass(lexer, " \t");
  if (lexer->lookahead == 'w') return true;
  return pass(lexer, "=") && lexer->lookahead == '>';
}

bool tree_sitter_mochi_external_scanner_scan(void *state, TSLexer *lexer, const bool *valid) {
  (void)state;
  bool spaced = false, starts_line = false;
  while (is_one_of(lexer->lookahead, " \t\r\n\f;") || lexer->lookahead == 0xFEFF) {
    spaced = true;
    starts_line |= is_one_of(lexer->lookahead, "\n;");
    lexer->advance(lexer, true);
  }
  if (is_letter(lexer->lookahead)) return scan_word(lexer, valid);
  if (valid[IN_ERROR]) return false;
  if (lexer->lookahead == '<') return scan_arrow(lexer, valid, spaced, starts_line);
  return lexer->lookahead == '-' && starts_line && valid[ARM_MINUS] && scan_arm_minus(lexer);
}

void *tree_sitter_mochi_external_scanner_create(void) { return NULL; }

void tree_sitter_mochi_external_scanner_destroy(void *state) { (void)state; }

unsigned tree_sitter_mochi_external_scanner_serialize(void *state, char *buffer) {
  (void)state, (void)buffer;
  return 0;
}

void tree_sitter_mochi_external_scanner_deserialize(void *state, const char *buffer, unsigned size) {
  (void)state, (void)buffer, (void)size;
}
