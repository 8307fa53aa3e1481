package fathom.tla.parse.sany;

import fathom.model.Place;
import fathom.model.SpecException;
import fathom.tla.parse.text.InputLimits;
import fathom.tla.parse.text.Unicode;
import java.io.IOException;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import tla2sany.parser.SimpleCharStream;
import tla2sany.parser.TLAplusParserTokenManager;
import tla2sany.parser.Token;
import tla2sany.parser.TokenMgrError;

/**
 * SANY's lexer, taught Unicode and a limit on brackets.
 *
 * <p>The lexer is shown a comma for each character beyond ASCII, and for a backtick. A comma joins
 * with no neighbour and is allowed in strings and comments, and the stream keeps the true text. So
 * columns stay the user's, strings keep their characters, and only a comma token needs a second
 * look.
 */
final class UnicodeLexer extends TLAplusParserTokenManager {
  private final TextOrigin origin;
  private final Map<String, Integer> kinds = new HashMap<>();
  private int depth;

  UnicodeLexer(TextOrigin origin, String text, int firstLine) {
    super(new Characters(text, firstLine));
    this.origin = origin;
  }

  @Override
  public Token getNextToken() {
    Token token;
    try {
      token = super.getNextToken();
    } catch (TokenMgrError e) {
      throw lexicalError(String.valueOf(e.getMessage()).contains("<EOF>"));
    }
    if (token.kind == COMMA) {
      char actual = input_stream.GetImage().charAt(0);
      if (actual != ',') {
        respell(token, actual);
      }
    }
    switch (token.kind) {
      case STRING_LITERAL -> Unicode.checkString(token.image, origin.fault(), origin.place(token));
      case LBR, LSB, LBC, LAB -> depth++;
      case RBR, RSB, ARSB, RBC, RAB, ARAB -> depth--;
      default -> {}
    }
    if (depth > InputLimits.BRACKET_DEPTH) {
      throw origin.error(
          "Brackets are nested beyond the limit of " + InputLimits.BRACKET_DEPTH + ".",
          origin.place(token));
    }
    return token;
  }

  private SpecException lexicalError(boolean isAtEnd) {
    String read = input_stream.GetImage();
    String message;
    if (read.startsWith("\"")) {
      message = "This string is not closed on its line, or has an unknown escape.";
    } else if (isAtEnd) {
      message = "The file ends inside a comment, or before its module does.";
    } else {
      message = Unicode.unexpected(curChar);
    }
    int line = input_stream.getBeginLine();
    int column = input_stream.getBeginColumn();
    return origin.error(message, new Place(origin.file(), line, column, line, column));
  }

  private void respell(Token token, char symbol) {
    if (Unicode.isName(symbol)) {
      token.kind = IDENTIFIER;
      token.image = String.valueOf(symbol);
      return;
    }
    String spelling = Unicode.spelling(symbol);
    if (spelling == null) {
      throw origin.error(Unicode.unexpected(symbol), origin.place(token));
    }
    if (spelling.equals(">>") && takeUnderscore()) {
      spelling = ">>_";
      token.endColumn++;
    }
    token.image = spelling;
    token.kind = kinds.computeIfAbsent(spelling, UnicodeLexer::kindOf);
    if (token.kind == AND || token.kind == OR) {
      // The parser aligns a list by its bullets' ends, and takes each to be two columns wide.
      token.endColumn++;
    }
  }

  private boolean takeUnderscore() {
    try {
      if (input_stream.readChar() == '_') {
        return true;
      }
      input_stream.backup(1);
      return false;
    } catch (IOException endOfText) {
      return false;
    }
  }

  private static int kindOf(String spelling) {
    return new TLAplusParserTokenManager(new Characters(spelling, 1), SPEC).getNextToken().kind;
  }

  private static final class Characters extends SimpleCharStream {
    Characters(String text, int firstLine) {
      // The buffer holds the whole text: growing it takes quadratic time in a long comment.
      super(new StringReader(text), firstLine, 1, text.length() + 2);
    }

    @Override
    public char readChar() throws IOException {
      char c = super.readChar();
      return c < 128 && c != '`' ? c : ',';
    }
  }
}
