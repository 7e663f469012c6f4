import { render } from "../../terminal/style.js";

/** Asks the person at the terminal. The answer starts at no, and cancelling is a no. */
export async function confirm(message: string): Promise<boolean> {
  const prompts = await import("@clack/prompts");
  return (await prompts.confirm({ message: render(message, false), initialValue: false })) === true;
}
