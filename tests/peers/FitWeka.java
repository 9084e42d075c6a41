import java.util.Scanner;

/** Runs WekaTrace once for each line of tab-separated arguments, in one process. */
public class FitWeka {
  public static void main(String[] unused) throws Exception {
    for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); ) {
      WekaTrace.main(lines.nextLine().split("\t"));
    }
  }
}
