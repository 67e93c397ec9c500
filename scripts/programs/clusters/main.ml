type point = { x : float; y : float }
type heap = { xs : float; ys : float; count : float }

let points =
  Array.init 20000 (fun at ->
      let each = at + 1 in
      { x = float (each * each mod 10007) /. 7.; y = float (each * 7919 mod 10009) /. 3. })

let nearest centres point =
  let best = ref 0 and least = ref 1e300 in
  for at = 0 to Array.length centres - 1 do
    let across = centres.(at).x -. point.x and down = centres.(at).y -. point.y in
    let distance = (across *. across) +. (down *. down) in
    if distance < !least then begin
      best := at;
      least := distance
    end
  done;
  !best

let moved centres =
  let heaps = Array.map (fun _ -> { xs = 0.; ys = 0.; count = 0. }) centres in
  let take point =
    let at = nearest centres point in
    let { xs; ys; count } = heaps.(at) in
    heaps.(at) <- { xs = xs +. point.x; ys = ys +. point.y; count = count +. 1. }
  in
  Array.iter take points;
  Array.map (fun { xs; ys; count } -> { x = xs /. max count 1.; y = ys /. max count 1. }) heaps

let () =
  let centres = ref (Array.sub points 0 8) in
  for _ = 1 to int_of_string Sys.argv.(1) do
    centres := moved !centres
  done;
  Printf.printf "%d\n" (truncate (Array.fold_left (fun sum { x; y } -> sum +. x +. y) 0. !centres))
