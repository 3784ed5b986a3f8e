/** For a failure, or the end of a subscription, that calls for nothing. */
export const ignore = () => undefined;
