// What a seated person is told: the bot protocol's messages, as sentences.

import { cardName, counted, total } from "./text.js";

export function question(kind, request) {
  if (kind === "bet") return "Place your bet.";
  if (kind === "insurance") return `Insurance for ${counted(request.cost, "chip")}?`;
  const { value, soft, fromSplit } = request.playerHand;
  const holder = fromSplit ? `Hand ${request.handIndex + 1} has` : "You have";
  return `${holder} ${total(value, soft)} against the ${wireCardName(request.dealerCard)}.`;
}

/** What the table and the buttons show, for someone who cannot see them. */
export function cardsAndMoves({ playerHand, legal = ["insure", "decline"] }) {
  if (!playerHand) return "";
  const moves = legal.join(", ").replace("_", " ");
  return ` You hold the ${playerHand.cards.map(wireCardName).join(", the ")}. Choose: ${moves}.`;
}

export function resultOf({ hands, dealerValue, net }) {
  const chips = counted(Math.abs(net), "chip");
  const upshot = net > 0 ? `You won ${chips}` : net < 0 ? `You lost ${chips}` : "You broke even";
  if (hands.length > 1) return `${upshot} over ${hands.length} hands.`;
  const [{ outcome, value }] = hands;
  const told = { blackjack: "blackjack", bust: `bust with ${value}`, surrender: "you surrendered" };
  return `${upshot}: ${told[outcome] ?? `${value} against ${dealerValue}`}.`;
}

/** The name of a card of the bot protocol, whose jack is 12. */
function wireCardName({ rank, suit }) {
  return cardName(({ 1: "A", 12: "J", 13: "Q", 14: "K" }[rank] ?? rank) + suit);
}
