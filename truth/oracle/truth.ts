import type { Call, Checkout, Conversation, Item, Order, Seat } from './facts.ts';
import type { History } from './history.ts';

/** All that the judges may know of a day. */
export interface Truth {
  history: History;
  checkouts: Checkout[];
  seats: Seat[];
  conversations: Conversation[];
  /** One for each request. */
  items: Item[];
  calls: Call[];
  orders: Order[];
}
