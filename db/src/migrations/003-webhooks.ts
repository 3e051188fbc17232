export const webhooks = '';
