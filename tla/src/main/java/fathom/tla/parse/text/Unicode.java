package fathom.tla.parse.text;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.SpecException;
import org.jspecify.annotations.Nullable;

/** The Unicode symbols of TLA+. */
public final class Unicode {
  /** Each symbol, followed by its ASCII spelling. */
  private static final String TABLE =
      """
      ≜== ←<- →-> ↦|-> ∷:: ⟨<< ⟩>> ∀\\A ∃\\E ¬\\lnot □[] ◇<> ⁺^+ ∧/\\ ∨\\/ ⇒=> ⇔<=> ≡\\equiv \
      ↝~> ⇸-+-> ≠/= ≤\\leq ≥\\geq ≪\\ll ≫\\gg ∈\\in ∉\\notin ∩\\cap ∪\\cup ⊂\\subset \
      ⊆\\subseteq ⊃\\supset ⊇\\supseteq ×\\X ÷\\div ⋅\\cdot ∘\\o ‥.. …... ≔:= ⩴::= ‼!! ⁇?? ‖|| \
      ⊢|- ⊨|= ⊣-| ⫤=| ≈\\approx ≍\\asymp ≅\\cong ≐\\doteq ∼\\sim ≃\\simeq ∝\\propto ≺\\prec \
      ⪯\\preceq ≻\\succ ⪰\\succeq ⊕\\oplus ⊖\\ominus ⊙\\odot ⊘\\oslash ⊗\\otimes ⊎\\uplus \
      ⊓\\sqcap ⊔\\sqcup ⊏\\sqsubset ⊑\\sqsubseteq ⊐\\sqsupset ⊒\\sqsupseteq ◯\\bigcirc \
      ●\\bullet ⋆\\star ≀\\wr \
      """;

  /** What decoding leaves in place of bytes that are not UTF-8. */
  private static final char REPLACEMENT = '\uFFFD';

  private Unicode() {}

  /** Returns the ASCII spelling of a character beyond ASCII, if it is a symbol of TLA+. */
  public static @Nullable String spelling(char symbol) {
    int at = TABLE.indexOf(symbol);
    return at < 0 ? null : TABLE.substring(at + 1, TABLE.indexOf(' ', at));
  }

  /**
   * Whether a character is a name by itself. A spec that uses one defines it, as in {@code ℕ ≜
   * Nat}.
   */
  public static boolean isName(char c) {
    return c == 'ℕ' || c == 'ℤ' || c == 'ℝ';
  }

  /** Refuses a string that lost characters in decoding, since two such strings could turn equal. */
  public static void checkString(String literal, Outcome fault, Place place) {
    if (literal.indexOf(REPLACEMENT) >= 0) {
      throw new SpecException(
          fault, "This string is not valid UTF-8. Save the file as UTF-8.", place);
    }
  }

  /** Says that a character has no meaning where it stands. */
  public static String unexpected(char c) {
    if (c == REPLACEMENT || c == 0) {
      return "The file is not valid UTF-8 text. Save it as UTF-8.";
    }
    String shown = Character.isISOControl(c) || Character.isSurrogate(c) ? "" : " '" + c + "'";
    return String.format("Unexpected character%s (U+%04X).", shown, (int) c);
  }
}
