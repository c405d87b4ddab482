import dev.conch.component.Bolt;
import java.util.List;

/** Turns each number n into i to the power of n. */
public class Rotate extends Bolt<Rotate.Streams> {
  private static final List<ComplexNumber> POWERS_OF_I =
      List.of(
          new ComplexNumber(1, 0),
          new ComplexNumber(0, 1),
          new ComplexNumber(-1, 0),
          new ComplexNumber(0, -1));

  public record Number<T>(T X, String Desc) {}

  public record ComplexNumber(double Re, double Im) {}

  /** The streams of schema.yaml that this bolt uses. */
  public sealed interface Streams {
    record Described(Number<Integer> Item) implements Streams {}

    record Complex(Number<ComplexNumber> Item) implements Streams {}
  }

  Rotate() {
    super(Streams.class);
  }

  @Override
  protected void process(Streams input) {
    if (input instanceof Streams.Described described) {
      Number<Integer> number = described.Item();
      ComplexNumber power = POWERS_OF_I.get(Math.floorMod(number.X(), 4));
      emit(new Streams.Complex(new Number<>(power, number.Desc())));
    }
  }

  public static void main(String[] args) {
    new Rotate().run();
  }
}
