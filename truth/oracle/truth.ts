import type { Call, Checkout, Conversation, Order, Seat } from './facts.ts';
import type { History } from './history.ts';

/** All that the judges may know of a day. */
export interface Truth {
  history: History;
  checkouts: Checkout[];
  seats: Seat[];
  conversations: Conversation[];
  calls: Call[];
  orders: Order[];
}
