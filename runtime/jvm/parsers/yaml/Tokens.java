package dev.mochi.runtime.yaml;

import dev.mochi.runtime.Str;
import dev.mochi.runtime.yaml.snakeyaml.v2.exceptions.Mark;
import dev.mochi.runtime.yaml.snakeyaml.v2.exceptions.ScannerException;
import dev.mochi.runtime.yaml.snakeyaml.v2.scanner.Scanner;
import dev.mochi.runtime.yaml.snakeyaml.v2.tokens.DocumentStartToken;
import dev.mochi.runtime.yaml.snakeyaml.v2.tokens.KeyToken;
import dev.mochi.runtime.yaml.snakeyaml.v2.tokens.ScalarToken;
import dev.mochi.runtime.yaml.snakeyaml.v2.tokens.Token;
import dev.mochi.runtime.yaml.snakeyaml.v2.tokens.Token.ID;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Stands between snakeyaml's scanner and its parser. The scanner keeps some rules of YAML 1.1, and
 * this supplies or refuses the tokens in which 1.2 differs.
 */
final class Tokens implements Scanner {
  private final Scanner scanner;
  private final Str text;
  private final Deque<Token> ready = new ArrayDeque<>();

  /** What started each open collection, or {@code Key} for a block mapping that awaits a value. */
  private final Deque<ID> open = new ArrayDeque<>();

  private Token previous;
  private ID previousId;

  /** Each kind of token is a class, so asking one for its kind is a call that stays a call. */
  private ID nextId;

  Tokens(Scanner scanner, Str text) {
    this.scanner = scanner;
    this.text = text;
    previous = take();
    previousId = previous.getTokenId();
    ready.add(previous);
  }

  private Token take() {
    scanner.peekToken();
    return scanner.next();
  }

  private void advance() {
    Token token = joined(take());
    ID id = token.getTokenId();
    refuseWhatTouches(token, id);
    refuseUnindented(token, id);
    if (isPlain(token) && ((ScalarToken) token).getValue().startsWith("\ufeff")) {
      // Left by joining two files, it would become an invisible part of a key.
      throw new ScannerException("a byte-order mark is inside a document", token.getStartMark());
    }
    if (startsBareDocument(token, id)) {
      add(new DocumentStartToken(token.getStartMark(), token.getStartMark()), ID.DocumentStart);
    } else if (startsUnmarkedKey(id)) {
      add(new KeyToken(token.getStartMark(), token.getStartMark()), ID.Key);
    }
    add(token, id);
  }

  private void add(Token token, ID id) {
    switch (id) {
      case BlockMappingStart, BlockSequenceStart, FlowMappingStart, FlowSequenceStart ->
          open.push(id);
      case BlockEnd, FlowMappingEnd, FlowSequenceEnd -> open.poll();
      case Key, Value -> {
        if (open.peek() == ID.BlockMappingStart || open.peek() == ID.Key) {
          open.pop();
          open.push(id == ID.Key ? ID.Key : ID.BlockMappingStart);
        }
      }
      default -> {}
    }
    ready.add(token);
    previous = token;
    previousId = id;
  }

  /** The scanner ends an unquoted scalar at a line that has a tab after its indentation. */
  private Token joined(Token first) {
    Token last = first;
    StringBuilder value = null;
    while (isPlain(last) && isPlain(scanner.peekToken())) {
      Mark next = start(scanner.peekToken());
      if (!text.slice(end(last).getIndex(), next.getIndex()).toString().isBlank()) {
        break;
      }
      int emptyLines = next.getLine() - end(last).getLine() - 1;
      value = value == null ? new StringBuilder(((ScalarToken) first).getValue()) : value;
      last = take();
      value.append(emptyLines > 0 ? "\n".repeat(emptyLines) : " ");
      value.append(((ScalarToken) last).getValue());
    }
    return value == null
        ? first
        : new ScalarToken(value.toString(), true, first.getStartMark(), last.getEndMark());
  }

  /** A word that starts with a colon is for yaml.mochi to mend, and must not pass for a value. */
  private void refuseWhatTouches(Token token, ID id) {
    int next = text.codePointOrNone(end(token).getIndex());
    if (id == ID.Value) {
      if (next > ' ' && ",[]{}".indexOf(next) < 0 && !isClosed(previous)) {
        throw new ScannerException("a space must follow this colon", token.getStartMark());
      }
    } else if (next == '#' && (isClosed(token) || isFlowOpening(id))) {
      throw new ScannerException("a space must come before a comment", token.getEndMark());
    }
  }

  /** Between brackets in a block, a line needs no indentation, unless a tab or colon starts it. */
  private void refuseUnindented(Token token, ID id) {
    if (isFlow(open.peek()) && !isFlow(open.peekLast())) {
      Mark at = start(token);
      int first = text.codePointOrNone(at.getIndex() - at.getColumn());
      if (first == '\t' || id == ID.Value && at.getColumn() == 0) {
        throw new ScannerException("this line must be indented with spaces", token.getStartMark());
      }
    }
  }

  /** After {@code ...}, a document needs no {@code ---}. Before it, one may be empty. */
  private boolean startsBareDocument(Token token, ID id) {
    return switch (id) {
      case DocumentStart, Directive, StreamEnd -> false;
      case DocumentEnd -> previousId == ID.StreamStart;
      default -> previousId == ID.DocumentEnd && start(token).getLine() > end(previous).getLine();
    };
  }

  /** A key may be empty, and between braces it may take several lines. */
  private boolean startsUnmarkedKey(ID id) {
    if (isFlowOpening(previousId) && open.peek() == ID.FlowMappingStart) {
      return id != ID.Key && id != ID.FlowEntry && id != ID.FlowMappingEnd;
    }
    return id == ID.Value && (isFlowOpening(previousId) || open.peek() == ID.BlockMappingStart);
  }

  private static boolean isFlowOpening(ID id) {
    return isFlow(id) || id == ID.FlowEntry;
  }

  private static boolean isFlow(ID start) {
    return start == ID.FlowMappingStart || start == ID.FlowSequenceStart;
  }

  /** Whether it ends with a quote or a bracket. */
  private static boolean isClosed(Token token) {
    if (token instanceof ScalarToken scalar) {
      return switch (scalar.getStyle()) {
        case SINGLE_QUOTED, DOUBLE_QUOTED -> true;
        default -> false;
      };
    }
    return token.getTokenId() == ID.FlowMappingEnd || token.getTokenId() == ID.FlowSequenceEnd;
  }

  private static boolean isPlain(Token token) {
    return token instanceof ScalarToken scalar && scalar.isPlain();
  }

  private static Mark start(Token token) {
    return token.getStartMark().orElseThrow();
  }

  private static Mark end(Token token) {
    return token.getEndMark().orElseThrow();
  }

  @Override
  public boolean hasNext() {
    return !ready.isEmpty() || scanner.hasNext();
  }

  @Override
  public Token peekToken() {
    if (ready.isEmpty()) {
      advance();
    }
    return ready.peek();
  }

  @Override
  public Token next() {
    peekToken();
    nextId = null;
    return ready.remove();
  }

  @Override
  public boolean checkToken(ID choice) {
    return peekId() == choice;
  }

  @Override
  public boolean checkToken(ID... choices) {
    ID id = peekId();
    for (ID choice : choices) {
      if (id == choice) {
        return true;
      }
    }
    return choices.length == 0 && id != null;
  }

  private ID peekId() {
    if (nextId == null && hasNext()) {
      nextId = peekToken().getTokenId();
    }
    return nextId;
  }

  @Override
  public void resetDocumentIndex() {
    scanner.resetDocumentIndex();
  }
}
